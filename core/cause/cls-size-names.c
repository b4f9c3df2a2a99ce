#include "cls-size-names.h"

#define MAX_DEPTH 3 /* of variables that are worked out from others */

static gboolean
is_size (const ClsSubject *self, int token)
{
  gint64 value;

  return cls_subject_evaluate (self, (ClsSpan){ token, token }, &value);
}

/* Appends the indexes in @span, and those that they are sums of. A term with a size for a factor counts whole
 * rows, and is left out. */
static void
append_indexes (GString *names, const ClsSubject *self, ClsSpan span, guint depth)
{
  for (int i = span.first; depth < MAX_DEPTH && !cls_span_is_empty (span) && i <= span.last; i++)
    {
      const ClsVariable *variable = cls_token (self->outline, i)->variable;
      ClsSpan term = cls_span_around (self->outline, i, CLS_BINDS_PRODUCT);
      gboolean counts_rows = FALSE;

      if (!cls_subject_is_integer (self, variable) || is_size (self, i))
        continue;
      for (int t = term.first; t <= term.last; t++)
        counts_rows |= cls_token (self->outline, t)->variable != NULL
                       && cls_token (self->outline, t)->variable->parameter >= 0 && is_size (self, t);
      if (counts_rows)
        continue;
      g_string_append_printf (names, "%s ", variable->name);
      if (!variable->is_changed)
        append_indexes (names, self, variable->value, depth + 1);
    }
}

static void
append_measured (GString *names, const ClsSubject *self, ClsSpan span, guint depth)
{
  const ClsOutline *outline = self->outline;
  ClsSpan term = cls_span_around (outline, span.first, CLS_BINDS_PRODUCT);
  ClsSpan sum = cls_span_around (outline, span.first, CLS_BINDS_SUM);
  const ClsVariable *holder = cls_token (outline, sum.first - 2)->variable;

  append_indexes (names, self, (ClsSpan){ sum.first, term.first - 1 }, 0);
  append_indexes (names, self, (ClsSpan){ term.last + 1, sum.last }, 0);
  if (cls_token_is (outline, sum.first - 1, CLS_COMPARISONS))
    append_indexes (names, self, cls_span_around (outline, sum.first - 2, CLS_BINDS_SUM), 0);
  if (cls_token_is (outline, sum.last + 1, CLS_COMPARISONS))
    append_indexes (names, self, cls_span_around (outline, sum.last + 2, CLS_BINDS_SUM), 0);

  /* `tiles = K / 8` measures what `tiles` does, and `start = row * K` what is added to `start`. */
  for (int i = sum.last; holder != NULL && holder->value.first == sum.first && names->len == 0
                         && depth < MAX_DEPTH && i < holder->scope_end;
       i++)
    if (cls_token (outline, i)->variable == holder)
      append_measured (names, self, (ClsSpan){ i, i }, depth + 1);
}

char *
cls_subject_dup_measured (const ClsSubject *self, ClsSpan span)
{
  GString *names = g_string_new (NULL);

  append_measured (names, self, span, 0);
  return g_string_free (names, FALSE);
}

/* Above 0 if @size measures @index anywhere, below 0 if it only measures others. The use at @at is the one in
 * doubt. */
static int
rate (const ClsSubject *self, const ClsSize *size, const ClsOutline *index, int at)
{
  int agreeing = 0, others = 0;

  for (int i = 1; i < self->outline->n_code; i++)
    if (i != at && cls_token_is (self->outline, i, size->text) && cls_subject_runs (self, i))
      {
        g_autofree char *measured = cls_subject_dup_measured (self, (ClsSpan){ i, i });

        if (cls_span_find (index, (ClsSpan){ 1, index->n_code - 1 }, measured) != 0)
          agreeing++;
        else
          others += *measured != '\0';
      }
  return agreeing > 0 ? agreeing : -MIN (others, 1);
}

const char *
cls_subject_find_size (const ClsSubject *self, gint64 value, int at, const char *index)
{
  g_autoptr (ClsOutline) words = cls_outline_new (index != NULL ? index : "", NULL);
  const ClsSize *best = NULL;

  for (guint i = 0; i < self->sizes->len; i++)
    {
      const ClsSize *size = &g_array_index (self->sizes, ClsSize, i);

      if (size->value == value && cls_subject_is_visible (self, size->variable, at)
          && (best == NULL
              || (words->n_code > 1 && rate (self, size, words, at) > rate (self, best, words, at))))
        best = size;
    }
  return best != NULL ? best->text : NULL;
}

char *
cls_subject_name_size (const ClsSubject *self, gint64 value, int at, const char *index)
{
  const char *name = cls_subject_find_size (self, value, at, index);

  return name != NULL ? g_strdup (name) : g_strdup_printf ("%" G_GINT64_FORMAT, value);
}

const char *
cls_subject_find_cofactor (const ClsSubject *self, const ClsSize *size, gint64 value, int at)
{
  for (guint i = 0; i < self->sizes->len; i++)
    {
      const ClsSize *other = &g_array_index (self->sizes, ClsSize, i);

      if (other != size && other->value == value && other->variable != NULL
          && cls_subject_is_visible (self, other->variable, at))
        return other->text;
    }
  return cls_subject_find_size (self, value, at, NULL);
}
