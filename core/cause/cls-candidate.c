#include "cls-candidate.h"

#include <string.h>

/* Formats the arguments after @format, in a function that takes them. */
#define DUP_FORMATTED(format)                                                                                \
  ({                                                                                                         \
    va_list arguments;                                                                                       \
    char *formatted;                                                                                         \
    va_start (arguments, format);                                                                            \
    formatted = g_strdup_vprintf (format, arguments);                                                        \
    va_end (arguments);                                                                                      \
    formatted;                                                                                               \
  })

static void
clear_edit (gpointer edit)
{
  g_free (((ClsEdit *) edit)->text);
}

ClsCandidate *
cls_candidate_new (const ClsSubject *subject, ClsCause cause, ClsRank rank)
{
  ClsCandidate *self = g_new0 (ClsCandidate, 1);

  self->subject = subject;
  self->cause = cause;
  self->rank = rank;
  self->edits = g_array_new (FALSE, FALSE, sizeof (ClsEdit));
  g_array_set_clear_func (self->edits, clear_edit);
  return self;
}

void
cls_candidate_free (ClsCandidate *self)
{
  g_free (self->reason);
  g_free (self->fix);
  g_clear_pointer (&self->kase, cls_case_unref);
  g_array_unref (self->edits);
  g_free (self);
}

void
cls_candidate_set_reason (ClsCandidate *self, const char *format, ...)
{
  g_autofree char *old = self->reason;

  self->reason = DUP_FORMATTED (format);
}

void
cls_candidate_set_fix (ClsCandidate *self, const char *format, ...)
{
  g_autofree char *old = self->fix;

  self->fix = DUP_FORMATTED (format);
}

ClsCase *
cls_candidate_edit_case (ClsCandidate *self)
{
  if (self->kase == NULL)
    self->kase = cls_case_copy (self->subject->run->kase);
  return self->kase;
}

ClsLaunch *
cls_candidate_edit_launch (ClsCandidate *self)
{
  return cls_case_get_launch (cls_candidate_edit_case (self), self->subject->index);
}

ClsArgument *
cls_candidate_edit_argument (ClsCandidate *self, guint place)
{
  return &g_array_index (cls_candidate_edit_launch (self)->arguments, ClsArgument, place);
}

ClsBuffer *
cls_candidate_edit_buffer (ClsCandidate *self, guint buffer)
{
  return cls_case_get_buffer (cls_candidate_edit_case (self), buffer);
}

/* Takes @text. The edits stay sorted, and one that is there already is not made twice. */
static void
add_edit (ClsCandidate *self, int token, gsize start, gsize end, char *text)
{
  const ClsOutline *outline = self->subject->outline;
  ClsEdit edit = { start, end, text, token };
  guint place = 0;

  self->is_void |=
      cls_token (outline, token)->kind == CLS_TOKEN_END || end < start || end > outline->own_length;
  if (self->line == 0)
    self->line = cls_token (outline, token)->line;
  for (; place < self->edits->len; place++)
    {
      const ClsEdit *other = &g_array_index (self->edits, ClsEdit, place);

      if (other->start == start && other->end == end && g_str_equal (other->text, text))
        {
          g_free (text);
          return;
        }
      if (other->start > start || (other->start == start && other->end > end))
        break;
    }
  g_array_insert_val (self->edits, place, edit);
}

void
cls_candidate_replace (ClsCandidate *self, ClsSpan span, const char *format, ...)
{
  const ClsOutline *outline = self->subject->outline;

  add_edit (self, span.first, cls_token (outline, span.first)->start, cls_token (outline, span.last)->end,
            DUP_FORMATTED (format));
}

void
cls_candidate_prepend (ClsCandidate *self, int token, const char *format, ...)
{
  gsize start = cls_token (self->subject->outline, token)->start;

  add_edit (self, token, start, start, DUP_FORMATTED (format));
}

void
cls_candidate_append (ClsCandidate *self, int token, const char *format, ...)
{
  gsize end = cls_token (self->subject->outline, token)->end;

  add_edit (self, token, end, end, DUP_FORMATTED (format));
}

void
cls_candidate_remove (ClsCandidate *self, ClsSpan span)
{
  const ClsOutline *outline = self->subject->outline;
  g_autofree char *indent = cls_token_dup_indent (outline, span.first);
  gsize start = cls_token (outline, span.first)->start, end = cls_token (outline, span.last)->end;
  gsize line_start = start - MIN (start, strlen (indent));

  end += strspn (outline->text + end, " \t");
  if (outline->text[end] == '\n' && line_start > 0 && outline->text[line_start - 1] == '\n')
    start = line_start - 1;
  add_edit (self, span.first, start, end, g_strdup (""));
}

static char *
dup_indented (const char *code, const char *indent)
{
  g_auto (GStrv) lines = g_strsplit (code, "\n", -1);
  g_autofree char *separator = g_strconcat ("\n", indent, NULL);

  return g_strjoinv (separator, lines);
}

static void
add_beside (ClsCandidate *self, const ClsStatement *statement, const char *code, gboolean is_after)
{
  const ClsOutline *outline = self->subject->outline;
  g_autofree char *indent = cls_token_dup_indent (outline, statement->span.first);
  g_autofree char *lines = dup_indented (code, indent);

  if (is_after)
    cls_candidate_append (self, statement->span.last, "\n%s%s", indent, lines);
  else
    cls_candidate_prepend (self, statement->span.first, "%s\n%s", lines, indent);

  if (statement->parent != NULL && statement->parent->kind != CLS_STATEMENT_BLOCK)
    {
      g_autofree char *outer = cls_token_dup_indent (outline, statement->parent->span.first);

      cls_candidate_append (self, statement->span.first - 1, " {");
      cls_candidate_append (self, statement->span.last, "\n%s}", outer);
    }
}

void
cls_candidate_add_before (ClsCandidate *self, const ClsStatement *statement, const char *code)
{
  add_beside (self, statement, code, FALSE);
}

void
cls_candidate_add_after (ClsCandidate *self, const ClsStatement *statement, const char *code)
{
  add_beside (self, statement, code, TRUE);
}

void
cls_candidate_define (ClsCandidate *self, const ClsMacro *macro, const char *body)
{
  const ClsOutline *outline = self->subject->outline;
  g_autofree char *pattern = g_strdup_printf ("(?<=^|\\s)-D\\s*%s=\\K\\S+", macro->name);
  g_autoptr (GRegex) option = g_regex_new (pattern, 0, 0, NULL);
  const ClsCase *kase;

  if (option == NULL || cls_token (outline, macro->body.last)->end <= outline->own_length)
    {
      cls_candidate_replace (self, macro->body, "%s", body);
      return;
    }

  kase = cls_candidate_edit_case (self);
  for (guint i = 0; i < kase->launches->len; i++)
    {
      ClsLaunch *launch = cls_case_get_launch (kase, i);
      g_autofree char *old = launch->options;

      if (old != NULL)
        launch->options = g_regex_replace_literal (option, old, -1, 0, body, 0, NULL);
    }
}

void
cls_candidate_absorb (ClsCandidate *self, const ClsCandidate *other)
{
  for (guint i = 0; i < other->edits->len; i++)
    {
      const ClsEdit *edit = &g_array_index (other->edits, ClsEdit, i);

      add_edit (self, edit->token, edit->start, edit->end, g_strdup (edit->text));
    }
  self->kind_of_switch = other->kind_of_switch;
  if (self->reason == NULL)
    cls_candidate_set_reason (self, "%s", other->reason);
  cls_candidate_set_fix (self, "%s%s%s", self->fix != NULL ? self->fix : "", self->fix != NULL ? " " : "",
                         other->fix);
}

const char *
cls_candidate_assume_value (ClsCandidate *self, const char *known)
{
  self->needs_proof |= known == NULL;
  return known != NULL ? known : "0";
}

gboolean
cls_candidate_has_change (const ClsCandidate *self)
{
  return !self->is_void && (self->kase != NULL || self->edits->len > 0);
}

ClsCase *
cls_candidate_dup_case (const ClsCandidate *self)
{
  g_autoptr (ClsCase) kase = cls_case_copy (self->kase != NULL ? self->kase : self->subject->run->kase);
  ClsSource *source = cls_case_get_source (kase, self->subject->launch->source);
  g_autoptr (GString) text = g_string_new (NULL);
  gsize done = 0;

  for (guint i = 0; i < self->edits->len; i++)
    {
      const ClsEdit *edit = &g_array_index (self->edits, ClsEdit, i);

      if (edit->start < done)
        return NULL;
      g_string_append_len (text, source->text + done, edit->start - done);
      g_string_append (text, edit->text);
      done = edit->end;
    }
  g_string_append (text, source->text + done);
  g_free (source->text);
  source->text = g_strdup (text->str);
  return g_steal_pointer (&kase);
}
