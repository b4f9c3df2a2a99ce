#include "cls-switchboard.h"

#include "cls-steering.h"

#include <string.h>

#define MAX_CANDIDATES 700
#define MAX_ATTEMPTS 4
#define TURNS_IN_ALL 400000 /* that the loops of a launch may make before they count as endless */

/* Ids in the third dimension are as without the offset. It is one line, so that errors can be traced. */
#define PRELUDE "#define get_global_id(d) (get_global_id(d) - ((d) == 2 ? get_global_offset(2) : 0))\n"

struct ClsSwitchboard
{
  const ClsRun *run;
  const ClsSubject *subject;
  GPtrArray *candidates; /* a candidate's number is its place plus one */
  char *text;
};

/* Text to put around a stretch of the source. Stretches nest. */
typedef struct
{
  gsize start, end;
  GString *before;
  const char *after;
  ClsSwitch kind; /* NONE for the guard of a loop */
} Wrapper;

static void
wrapper_free (gpointer data)
{
  g_string_free (((Wrapper *) data)->before, TRUE);
  g_free (data);
}

static Wrapper *
add_wrapper (GPtrArray *wrappers, gsize start, gsize end, const char *before, const char *after)
{
  Wrapper *wrapper = g_new (Wrapper, 1);

  *wrapper = (Wrapper){ start, end, g_string_new (before), after, CLS_SWITCH_NONE };
  g_ptr_array_add (wrappers, wrapper);
  return wrapper;
}

/* PoCL cannot link a kernel that chooses between calls for two ids. So each function asks at its start for
 * those that any choice needs, and they are added to @preamble here. */
static char *
dup_on_one_line (const char *text, gsize length, GString *preamble)
{
  g_autofree char *part = g_strndup (text, length);
  g_autoptr (ClsOutline) outline = cls_outline_new (part, NULL);
  GString *line = g_string_new (NULL);

  for (int i = 1; i < outline->n_code; i++)
    if (preamble != NULL && cls_token_is (outline, i, CLS_ID_CALLS " " CLS_SIZE_CALLS)
        && cls_token_is (outline, i + 2, "0 1 2") && cls_token_is (outline, i + 3, ")"))
      {
        const char *call = cls_token (outline, i)->text, *dimension = cls_token (outline, i + 2)->text;
        g_autofree char *declaration =
            g_strdup_printf (" const size_t clscope_%s%s = %s(%s);", call, dimension, call, dimension);

        if (strstr (preamble->str, declaration) == NULL)
          g_string_append (preamble, declaration);
        g_string_append_printf (line, "clscope_%s%s ", call, dimension);
        i += 3;
      }
    else
      g_string_append_printf (line, "%s ", cls_token (outline, i)->text);
  return g_string_free (line, FALSE);
}

static void
add_choice (GPtrArray *wrappers, const ClsOutline *outline, const ClsEdit *edit, ClsSwitch kind, guint number,
            GString *preamble)
{
  g_autofree char *text = dup_on_one_line (edit->text, strlen (edit->text), preamble);
  Wrapper *wrapper = NULL;

  for (guint i = 0; i < wrappers->len && wrapper == NULL; i++)
    {
      Wrapper *other = wrappers->pdata[i];

      if (other->start == edit->start && other->end == edit->end && other->kind == kind)
        wrapper = other;
    }
  if (wrapper == NULL)
    {
      g_autofree char *original =
          dup_on_one_line (outline->text + edit->start, edit->end - edit->start, NULL);

      wrapper = add_wrapper (wrappers, edit->start, edit->end, "(", ")))");
      wrapper->kind = kind;
      if (kind == CLS_SWITCH_INTEGER)
        g_string_append_printf (wrapper->before, "(__typeof__((%s) + 0))", original);
      g_string_append_c (wrapper->before, '(');
    }
  g_string_append_printf (wrapper->before, "clscope_choice == %u ? (%s) : ", number, text);
}

static gsize
count_fuel (const ClsSwitchboard *self)
{
  gsize fuel = TURNS_IN_ALL / MAX (1, cls_range_get_total (&self->subject->launch->global));

  for (guint i = 0; i < self->run->kase->buffers->len; i++)
    fuel = MAX (fuel, 2 * cls_layout_get_length (&cls_case_get_buffer (self->run->kase, i)->layout));
  return MIN (fuel, G_MAXINT32 / 2) + 64;
}

/* An edit may make a loop endless, and stopping one costs the worker, so loops run on a ration. Those around
 * barriers have their own, which stays the same throughout a group. */
static void
ration_loops (const ClsSwitchboard *self, GPtrArray *wrappers)
{
  const ClsOutline *outline = self->subject->outline;

  for (guint i = 0; i < outline->statements->len; i++)
    {
      const ClsStatement *loop = outline->statements->pdata[i];
      const ClsToken *first = cls_token (outline, loop->condition.first);
      gsize end = cls_token (outline, loop->condition.last)->end;

      if (loop->kind == CLS_STATEMENT_LOOP && !cls_span_is_empty (loop->condition) && first->function != NULL
          && end <= outline->own_length)
        add_wrapper (wrappers, first->start, end,
                     cls_span_reaches (outline, loop->span, CLS_BARRIERS) ? "(--clscope_group_fuel > 0) & !!("
                                                                          : "(--clscope_fuel > 0) & !!(",
                     ")");
    }
}

static int
compare_wrappers (gconstpointer a, gconstpointer b)
{
  const Wrapper *left = *(Wrapper *const *) a, *right = *(Wrapper *const *) b;

  if (left->start != right->start)
    return left->start < right->start ? -1 : 1;
  if (left->end != right->end)
    return left->end > right->end ? -1 : 1;
  return (int) left->kind - (int) right->kind;
}

/* Writes the source from @start to @end, with the wrappers from *@next on that lie within it. */
static void
write_stretch (GString *text, const char *source, gsize start, gsize end, const GPtrArray *wrappers,
               guint *next)
{
  while (*next < wrappers->len && ((const Wrapper *) wrappers->pdata[*next])->start < end)
    {
      const Wrapper *wrapper = wrappers->pdata[(*next)++];

      if (wrapper->end > end)
        continue;
      g_string_append_len (text, source + start, wrapper->start - start);
      g_string_append_printf (text, "%s%s", wrapper->before->str,
                              wrapper->kind != CLS_SWITCH_NONE ? "(" : "");
      write_stretch (text, source, wrapper->start, wrapper->end, wrappers, next);
      g_string_append (text, wrapper->after);
      start = wrapper->end;
    }
  g_string_append_len (text, source + start, end - start);
}

static void
write_text (ClsSwitchboard *self)
{
  const ClsOutline *outline = self->subject->outline;
  g_autoptr (GPtrArray) wrappers = g_ptr_array_new_with_free_func (wrapper_free);
  GString *text = g_string_new (PRELUDE);
  g_autoptr (GString) preamble = g_string_new (" const uint clscope_choice = get_global_offset(2);");
  guint next = 0;

  g_string_append_printf (preamble, " int clscope_fuel = %zu, clscope_group_fuel = %zu;", count_fuel (self),
                          count_fuel (self));
  for (guint i = 0; i < self->candidates->len; i++)
    {
      const ClsCandidate *candidate = self->candidates->pdata[i];

      for (guint j = 0; j < candidate->edits->len; j++)
        add_choice (wrappers, outline, &g_array_index (candidate->edits, ClsEdit, j),
                    candidate->kind_of_switch, i + 1, preamble);
    }
  ration_loops (self, wrappers);
  for (guint i = 0; i < outline->functions->len; i++)
    {
      gsize body = cls_token (outline, ((const ClsFunction *) outline->functions->pdata[i])->body)->end;

      if (body <= outline->own_length)
        add_wrapper (wrappers, body, body, preamble->str, "");
    }
  g_ptr_array_sort (wrappers, compare_wrappers);
  write_stretch (text, outline->text, 0, outline->own_length, wrappers, &next);
  g_free (self->text);
  self->text = g_string_free (text, FALSE);
}

static ClsCase *
dup_wired_case (const ClsSwitchboard *self)
{
  ClsCase *kase = cls_case_copy (self->run->kase);
  ClsSource *source = cls_case_get_source (kase, self->subject->launch->source);

  g_free (source->text);
  source->text = g_strdup (self->text);
  return kase;
}

/* Whether an edit of @candidate lies on @line, or in a macro that is used there. */
static gboolean
touches_line (const ClsCandidate *candidate, int line)
{
  const ClsOutline *outline = candidate->subject->outline;

  for (int i = 1; i < (int) outline->tokens->len; i++)
    {
      const ClsToken *token = cls_token (outline, i);

      if (token->line != line
          && (token->macro == NULL || cls_token (outline, token->macro->first_use)->line != line))
        continue;
      for (guint j = 0; j < candidate->edits->len; j++)
        if (g_array_index (candidate->edits, ClsEdit, j).start == token->start)
          return TRUE;
    }
  return FALSE;
}

/* Takes off the board the candidates on lines that do not compile. TRUE where all compiles. */
static gboolean
prune (ClsSwitchboard *self, const ClsInquiry *inquiry)
{
  g_autoptr (ClsCase) kase = dup_wired_case (self);
  const ClsLaunch *launch = self->subject->launch;
  g_autoptr (ClsProgram) program = cls_engine_read_source (inquiry->engine, kase, launch->source,
                                                           launch->options, inquiry->cancellable, NULL);

  for (guint i = 0; program != NULL && i < program->errors->len; i++)
    {
      const ClsDiagnostic *error = &g_array_index (program->errors, ClsDiagnostic, i);

      g_debug ("switchboard, line %d: %s", error->location.line - 1, error->message);
      for (guint j = self->candidates->len; j-- > 0;)
        if (touches_line (self->candidates->pdata[j], error->location.line - 1))
          g_ptr_array_remove_index (self->candidates, j);
    }
  return program != NULL && program->errors->len == 0;
}

guint
cls_candidate_get_board (const ClsCandidate *candidate)
{
  return 2 * candidate->subject->launch->source + (candidate->rank >= CLS_RANK_FAR_SLIP);
}

ClsSwitchboard *
cls_switchboard_new (const ClsInquiry *inquiry, const ClsCandidate *first)
{
  const ClsSubject *subject = first->subject;
  ClsSwitchboard *self = g_new0 (ClsSwitchboard, 1);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (ClsSteering) steering = cls_steering_new (subject);

  self->run = subject->run;
  self->subject = subject;
  self->candidates = g_ptr_array_new ();
  for (guint i = 0; i < inquiry->candidates->len && self->candidates->len < MAX_CANDIDATES; i++)
    {
      ClsCandidate *candidate = inquiry->candidates->pdata[i];
      g_autoptr (GString) key = g_string_new (NULL);

      if (candidate->kind_of_switch == CLS_SWITCH_NONE || !cls_candidate_has_change (candidate)
          || cls_candidate_get_board (candidate) != cls_candidate_get_board (first)
          || cls_steering_is_upset_by (steering, candidate))
        continue;
      for (guint j = 0; j < candidate->edits->len; j++)
        {
          const ClsEdit *edit = &g_array_index (candidate->edits, ClsEdit, j);

          g_string_append_printf (key, "%zu %zu %s\n", edit->start, edit->end, edit->text);
        }
      if (g_hash_table_add (seen, g_strdup (key->str)))
        g_ptr_array_add (self->candidates, candidate);
    }

  for (guint attempt = 0; attempt < MAX_ATTEMPTS; attempt++)
    {
      write_text (self);
      if (prune (self, inquiry))
        return self;
    }
  g_ptr_array_set_size (self->candidates, 0);
  return self;
}

void
cls_switchboard_free (ClsSwitchboard *self)
{
  g_ptr_array_unref (self->candidates);
  g_free (self->text);
  g_free (self);
}

static void
extend_range (ClsRange *range, gsize filler)
{
  while (range->dimensions < 3)
    range->size[range->dimensions++] = filler;
}

ClsCase *
cls_switchboard_dup_case (const ClsSwitchboard *self, const ClsCandidate *candidate)
{
  ClsCase *kase;
  guint place;

  if (!g_ptr_array_find (self->candidates, candidate, &place))
    return NULL;

  kase = dup_wired_case (self);
  for (guint i = 0; i < kase->launches->len; i++)
    {
      ClsLaunch *launch = cls_case_get_launch (kase, i);

      if (launch->source != self->subject->launch->source)
        continue;
      if (launch->local.dimensions == 0)
        launch->local = self->run->launches[i].local;
      if (launch->local.dimensions > 0)
        extend_range (&launch->local, 1);
      extend_range (&launch->global, 1);
      extend_range (&launch->offset, 0);
      launch->offset.size[2] = place + 1;
    }
  return kase;
}
