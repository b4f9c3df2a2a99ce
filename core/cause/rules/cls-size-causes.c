/* One size written for another. Where it stands decides what the mistake is called: as a factor it is a
 * stride, and as a bound it is rows taken for columns. */
#include "cls-families.h"
#include "cls-size-names.h"

typedef struct
{
  ClsSpan span;
  gint64 value;
  gboolean is_stride;
} Use;

/* Whether @span is a size of the launch, under whatever name. */
static gboolean
is_launch_size (const ClsOutline *outline, ClsSpan span)
{
  const ClsVariable *variable = cls_token (outline, span.first)->variable;

  return cls_span_reaches (outline, variable != NULL ? variable->value : span, CLS_SIZE_CALLS);
}

static gboolean
is_group_side (const ClsSubject *subject, gint64 value)
{
  for (guint d = 0; d < subject->launch->local.dimensions; d++)
    if ((gint64) subject->launch->local.size[d] == value)
      return TRUE;
  return FALSE;
}

static gboolean
is_line_step (const ClsSubject *subject, gint64 value)
{
  for (guint i = 0; i < subject->launch->arguments->len; i++)
    {
      const ClsBuffer *buffer = cls_subject_get_buffer (subject, i);

      if (buffer != NULL && value > 1 && buffer->layout.rows > 1 && buffer->layout.columns > 1
          && value == (gint64) cls_layout_get_stride (&buffer->layout))
        return TRUE;
    }
  return FALSE;
}

static gboolean
is_in_guard (const ClsOutline *outline, int token)
{
  const ClsStatement *statement = cls_token (outline, token)->statement;

  return statement == NULL || statement->kind != CLS_STATEMENT_LOOP;
}

static ClsCause
judge (const ClsInquiry *inquiry, const ClsSubject *subject, const Use *use, gint64 value, gboolean is_call)
{
  const ClsOutline *outline = subject->outline;
  gboolean was_call = is_launch_size (outline, use->span);

  if (was_call && is_call)
    return CLS_CAUSE_WRONG_ID;
  if (is_call && is_group_side (subject, value) && cls_token (outline, use->span.first)->variable == NULL)
    return CLS_CAUSE_GROUP_SIZE;
  if (cls_span_is_divisor (outline, use->span) && cls_subject_has_shape (subject, use->value, value))
    return CLS_CAUSE_SWAPPED_DIMENSIONS;
  if (use->is_stride)
    return cls_subject_judge_stride (subject, use->value, value);
  if (cls_subject_has_shape (subject, use->value, value))
    return CLS_CAUSE_SWAPPED_DIMENSIONS;
  if (value < use->value && is_in_guard (outline, use->span.first)
      && cls_inquiry_has (inquiry, CLS_KIND_OUT_OF_BOUNDS))
    return CLS_CAUSE_MISSING_GUARD;
  return ABS (value - use->value) == 1 ? CLS_CAUSE_OFF_BY_ONE : CLS_CAUSE_NONE;
}

static char *
dup_with_value (const char *name, gint64 value)
{
  return g_ascii_isdigit (*name) ? g_strdup (name)
                                 : g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", name, value);
}

static void
explain_size (ClsCandidate *candidate, const Use *use, const char *name, gint64 value)
{
  g_autofree char *before = cls_span_dup_text (candidate->subject->outline, use->span);
  g_autofree char *used = dup_with_value (before, use->value), *needed = dup_with_value (name, value);

  cls_candidate_set_reason (candidate, "Line %d %s %s where it needs %s.", candidate->line,
                            use->is_stride ? "steps by" : "uses", used, needed);
}

static gboolean
is_like (const ClsOutline *outline, const Use *a, const Use *b)
{
  return a->is_stride == b->is_stride && cls_span_equal (outline, a->span, b->span)
         && cls_span_is_divisor (outline, a->span) == cls_span_is_divisor (outline, b->span);
}

/* People take one side of the data for another, or one size of the launch. Where a constant of the kernel's
 * own is replaced, that may only be shrinking its use of local memory until it fits; and a step that suits a
 * buffer is seldom meant to be a size of the launch. */
static gboolean
is_kindred (const ClsSubject *subject, const Use *use, gint64 value, gboolean is_call)
{
  const ClsOutline *outline = subject->outline;

  if (is_launch_size (outline, use->span))
    return is_call || is_line_step (subject, value) || !cls_token_is (outline, use->span.first - 1, "+=");
  if (use->is_stride && is_call && is_line_step (subject, use->value) && !is_line_step (subject, value))
    return FALSE;
  if (cls_token (outline, use->span.first)->variable != NULL)
    return TRUE;
  if (cls_token_is (outline, use->span.first - 1, "<< >>"))
    return FALSE;
  return is_line_step (subject, value) || (is_call && is_group_side (subject, value));
}

static void
propose_throughout (ClsInquiry *inquiry, const ClsSubject *subject, const GArray *uses, guint index,
                    const ClsSize *size, ClsCause cause)
{
  const Use *use = &g_array_index (uses, Use, index);
  ClsCandidate *candidate = cls_propose_slip (inquiry, subject, cause, use->span, size->text);

  explain_size (candidate, use, size->text, size->value);
  for (guint i = index + 1; i < uses->len; i++)
    if (is_like (subject->outline, use, &g_array_index (uses, Use, i))
        && cls_subject_is_visible (subject, size->variable, g_array_index (uses, Use, i).span.first))
      cls_candidate_replace (candidate, g_array_index (uses, Use, i).span, "%s", size->text);
  candidate->is_void |= candidate->edits->len < 2;
  cls_candidate_set_fix (candidate, "%s Do the same in the other places.", candidate->fix);
}

/* Proposes @name for use @index alone, and at its first use, for all that are like it. */
static void
propose_size (ClsInquiry *inquiry, const ClsSubject *subject, const GArray *uses, guint index,
              const ClsSize *size, gboolean is_call)
{
  const Use *use = &g_array_index (uses, Use, index);
  ClsCause cause = judge (inquiry, subject, use, size->value, is_call);
  guint first = inquiry->candidates->len;
  gboolean is_first_use = TRUE;

  explain_size (cls_propose_slip (inquiry, subject, cause, use->span, size->text), use, size->text,
                size->value);
  for (guint i = 0; i < index; i++)
    is_first_use &= !is_like (subject->outline, use, &g_array_index (uses, Use, i));
  if (is_first_use)
    propose_throughout (inquiry, subject, uses, index, size, cause);
  if (cause == CLS_CAUSE_NONE || !is_kindred (subject, use, size->value, is_call))
    cls_inquiry_demote (inquiry, first, CLS_RANK_FAR_SLIP);
}

/* Size @number of the launch, counting through the kinds of id and then the dimensions. Its text is the
 * caller's. */
static ClsSize
get_launch_size (const ClsSubject *subject, guint number)
{
  guint d = number / CLS_N_ID_KINDS;
  ClsVariableKind kind = number % CLS_N_ID_KINDS;
  gsize global = subject->launch->global.size[d], local = cls_subject_get_group_size (subject, d);
  const gsize values[CLS_N_ID_KINDS] = { [CLS_VARIABLE_GLOBAL_ID] = global,
                                         [CLS_VARIABLE_LOCAL_ID] = local,
                                         [CLS_VARIABLE_GROUP_ID] = global / local };

  return (ClsSize){ g_strdup_printf ("%s(%u)", cls_get_size_call (kind), d), values[kind], NULL };
}

static void
propose_multiple (ClsInquiry *inquiry, const ClsSubject *subject, const Use *use, const ClsSize *factor,
                  GHashTable *seen)
{
  g_autofree char *before = cls_span_dup_text (subject->outline, use->span);
  g_autofree char *text = g_strdup_printf ("(%s * %s)", before, factor->text);
  gint64 value = use->value * factor->value;

  if (cls_subject_is_visible (subject, factor->variable, use->span.first) && value <= G_MAXINT32
      && g_hash_table_add (seen, GINT_TO_POINTER (value)))
    explain_size (cls_propose_slip (inquiry, subject, CLS_CAUSE_WRONG_STRIDE, use->span, text), use, text,
                  value);
}

/* Whether @size is the one of its value that suits the place @span best. */
static gboolean
is_best_name (const ClsSubject *subject, const ClsSize *size, ClsSpan span)
{
  g_autofree char *index = cls_subject_dup_measured (subject, span);

  return cls_subject_find_size (subject, size->value, span.first, index) == size->text;
}

/* `k * TILE`, where k counts cells already. It is left out here alone, and wherever the two stand together.
 */
static void
propose_no_factor (ClsInquiry *inquiry, const ClsSubject *subject, const GArray *uses, guint index)
{
  const ClsOutline *outline = subject->outline;
  ClsSpan first = g_array_index (uses, Use, index).span;
  const ClsToken *counter = cls_token (outline, first.first - 2);
  ClsCandidate *all = counter->variable != NULL
                          ? cls_inquiry_propose (inquiry, subject, CLS_CAUSE_WRONG_STRIDE, CLS_RANK_SLIP)
                          : NULL;

  for (guint i = index; all != NULL && i < uses->len; i++)
    {
      ClsSpan product = { g_array_index (uses, Use, i).span.first - 2,
                          g_array_index (uses, Use, i).span.last };
      ClsCandidate *one;

      if (!cls_span_equal (outline, product, (ClsSpan){ first.first - 2, first.last }))
        continue;
      one = cls_propose_slip (inquiry, subject, CLS_CAUSE_WRONG_STRIDE, product, counter->text);
      cls_candidate_set_reason (one, "%s counts single cells already, yet line %d multiplies it.",
                                counter->text, one->line);
      cls_candidate_absorb (all, one);
    }
}

/* Steps that the kernel has no name for: a row with its border, a single cell, or a whole matrix of a batch.
 */
static void
propose_unnamed_strides (ClsInquiry *inquiry, const ClsSubject *subject, const GArray *uses, guint index,
                         GHashTable *seen)
{
  const Use *use = &g_array_index (uses, Use, index);
  guint first;

  for (guint i = 0; i < subject->launch->arguments->len; i++)
    {
      const ClsBuffer *buffer = cls_subject_get_buffer (subject, i);
      gint64 step = buffer != NULL ? cls_layout_get_stride (&buffer->layout) : 0;
      g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, step);

      if (is_line_step (subject, step) && g_hash_table_add (seen, GINT_TO_POINTER (step)))
        propose_size (inquiry, subject, uses, index, &(ClsSize){ text, step, NULL }, FALSE);
    }

  first = inquiry->candidates->len;
  if (cls_token_is (subject->outline, use->span.first - 1, "*")
      && g_hash_table_add (seen, GINT_TO_POINTER (1)))
    propose_no_factor (inquiry, subject, uses, index);
  for (guint i = 0; i < subject->sizes->len; i++)
    propose_multiple (inquiry, subject, use, &g_array_index (subject->sizes, ClsSize, i), seen);
  for (guint i = 0; i < CLS_N_ID_KINDS * subject->launch->global.dimensions; i++)
    {
      ClsSize size = get_launch_size (subject, i);

      propose_multiple (inquiry, subject, use, &size, seen);
      g_free (size.text);
    }
  cls_inquiry_demote (inquiry, first, CLS_RANK_FAR_SLIP);
}

static void
propose_other_sizes (ClsInquiry *inquiry, const ClsSubject *subject, const GArray *uses, guint index)
{
  const Use *use = &g_array_index (uses, Use, index);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  gboolean calls_first = is_launch_size (subject->outline, use->span);

  g_hash_table_add (seen, GINT_TO_POINTER (use->value));
  for (guint pass = 0; pass < 2; pass++)
    if ((pass == 0) != calls_first)
      for (guint i = 0; i < subject->sizes->len; i++)
        {
          const ClsSize *size = &g_array_index (subject->sizes, ClsSize, i);

          if (is_best_name (subject, size, use->span)
              && g_hash_table_add (seen, GINT_TO_POINTER (size->value)))
            propose_size (inquiry, subject, uses, index, size,
                          size->variable != NULL
                              && cls_span_reaches (subject->outline, size->variable->value, CLS_SIZE_CALLS));
        }
    else if (calls_first || cls_subject_uses (subject, "get_local_id get_group_id " CLS_SIZE_CALLS))
      for (guint i = 0; i < CLS_N_ID_KINDS * subject->launch->global.dimensions; i++)
        {
          ClsSize size = get_launch_size (subject, i);

          if (size.value > 1 && g_hash_table_add (seen, GINT_TO_POINTER (size.value)))
            propose_size (inquiry, subject, uses, index, &size, TRUE);
          g_free (size.text);
        }
  if (use->is_stride)
    propose_unnamed_strides (inquiry, subject, uses, index, seen);
}

static gboolean
are_arguments (const ClsOutline *outline, const Use *first, const Use *second)
{
  return second->span.first == first->span.last + 2 && cls_token_is (outline, first->span.last + 1, ",");
}

/* Two sizes, each where the other belongs, as in `x < height && y < width`. */
static void
propose_exchanged_sizes (ClsInquiry *inquiry, const ClsSubject *subject, const Use *first, const Use *second)
{
  const ClsOutline *outline = subject->outline;

  if (first->value != second->value
      && cls_token (outline, first->span.first)->function == cls_token (outline, second->span.first)->function
      && (cls_subject_has_shape (subject, first->value, second->value)
          || are_arguments (outline, first, second)))
    cls_propose_swap (inquiry, subject, CLS_CAUSE_SWAPPED_DIMENSIONS, first->span, second->span);
}

static guint
find_vector_width (const ClsSubject *subject)
{
  const GArray *sites = subject->result->program != NULL ? subject->result->program->sites : NULL;
  guint width = 1;

  for (guint i = 0; sites != NULL && i < sites->len; i++)
    width = MAX (width, g_array_index (sites, ClsSite, i).type.lanes);
  return width;
}

/* Vector pointers and vload count vectors, where sizes usually count cells. */
static void
propose_scaled (ClsInquiry *inquiry, const ClsSubject *subject, ClsSpan span, guint width)
{
  g_autofree char *before = cls_span_dup_operand (subject->outline, span, CLS_BINDS_PRODUCT);
  gint64 factor;
  gboolean ends_in_width =
      *before != '(' && span.last - span.first >= 2 && cls_token_is (subject->outline, span.last - 1, "*")
      && cls_subject_evaluate (subject, (ClsSpan){ span.last, span.last }, &factor) && factor == width;

  for (guint i = 0; i < 2; i++)
    {
      g_autofree char *text =
          i == 0 && ends_in_width
              ? cls_span_dup_text (subject->outline, (ClsSpan){ span.first, span.last - 2 })
              : g_strdup_printf ("(%s %s %u)", before, i == 0 ? "/" : "*", width);
      ClsCandidate *candidate = cls_propose_slip (inquiry, subject, CLS_CAUSE_WRONG_STRIDE, span, text);

      cls_candidate_set_reason (candidate, "On line %d, %s counts %s where %s are needed.", candidate->line,
                                before, i == 0 ? "single cells" : "vectors",
                                i == 0 ? "vectors" : "single cells");
    }
}

static void
propose_vector_offsets (ClsInquiry *inquiry, const ClsSubject *subject, guint width)
{
  const ClsOutline *outline = subject->outline;
  guint first = inquiry->candidates->len;

  for (int i = 1; i < outline->n_code; i++)
    {
      gboolean stores = g_str_has_prefix (cls_token (outline, i)->text, "vstore");

      if ((stores || g_str_has_prefix (cls_token (outline, i)->text, "vload"))
          && cls_subject_runs (subject, i))
        propose_scaled (inquiry, subject, cls_span_of_argument (outline, i + 1, stores), width);
    }

  /* Whoever mistakes the unit does so in every call. Each call has its two candidates, one for each unit. */
  for (guint unit = 0, end = inquiry->candidates->len; unit < 2 && end - first > 2; unit++)
    {
      ClsCandidate *all = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_WRONG_STRIDE, CLS_RANK_SLIP);

      for (guint i = first + unit; i < end; i += 2)
        cls_candidate_absorb (all, inquiry->candidates->pdata[i]);
    }
}

/* `a[row + column]`: a row that is not multiplied at all. */
static void
propose_missing_factor (ClsInquiry *inquiry, const ClsSubject *subject, int token)
{
  const ClsOutline *outline = subject->outline;
  ClsSpan sum = cls_span_around (outline, token, CLS_BINDS_SUM);
  gint64 value;

  if (!cls_subject_is_integer (subject, cls_token (outline, token)->variable)
      || !cls_subject_may_switch (subject, token) || cls_span_find (outline, sum, "+") == 0
      || cls_span_find (outline, sum, "*") != 0 || cls_token_is (outline, sum.last + 1, CLS_COMPARISONS)
      || cls_subject_evaluate (subject, (ClsSpan){ token, token }, &value))
    return;
  for (guint i = 0; i < subject->sizes->len; i++)
    {
      const ClsSize *size = &g_array_index (subject->sizes, ClsSize, i);
      const char *name = cls_token (outline, token)->text;
      g_autofree char *text = g_strdup_printf ("%s * %s", name, size->text);

      if (is_line_step (subject, size->value) && is_best_name (subject, size, (ClsSpan){ token, token }))
        cls_candidate_set_reason (
            cls_propose_slip (inquiry, subject, CLS_CAUSE_WRONG_STRIDE, (ClsSpan){ token, token }, text),
            "%s moves the index by one cell, where it has to move it by a whole row.", name);
    }
}

void
cls_propose_sizes (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;
  g_autoptr (GArray) uses = g_array_new (FALSE, FALSE, sizeof (Use));
  guint width = find_vector_width (subject);

  for (int i = 1; i < (int) outline->tokens->len; i++)
    {
      ClsTokenKind kind = cls_token (outline, i)->kind;
      Use use = { kind == CLS_TOKEN_NAME ? cls_span_of_operand (outline, i) : (ClsSpan){ i, i }, 0, FALSE };

      if (kind == CLS_TOKEN_MARK || !cls_subject_may_switch (subject, i)
          || !cls_subject_evaluate (subject, use.span, &use.value)
          || (kind == CLS_TOKEN_NUMBER && use.value < 3))
        continue;
      use.is_stride = cls_span_is_stride (outline, use.span);
      g_array_append_val (uses, use);
    }

  for (guint i = 0; i < uses->len; i++)
    propose_other_sizes (inquiry, subject, uses, i);
  for (guint i = 0; i < uses->len; i++)
    for (guint j = i + 1; j < MIN (uses->len, i + 4); j++)
      propose_exchanged_sizes (inquiry, subject, &g_array_index (uses, Use, i),
                               &g_array_index (uses, Use, j));
  for (int i = 1; i < outline->n_code; i++)
    propose_missing_factor (inquiry, subject, i);
  if (width == 1)
    return;
  propose_vector_offsets (inquiry, subject, width);
  for (guint i = 0; i < uses->len; i++)
    propose_scaled (inquiry, subject, g_array_index (uses, Use, i).span, width);
}
