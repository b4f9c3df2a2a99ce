/* missing-guard. The index formulas say which part of each index runs past which edge of the data, and that
 * gives the guard in the user's own names. */
#include "cls-carriers.h"
#include "cls-families.h"
#include "cls-neutral.h"
#include "cls-size-names.h"

#include <string.h>

/* What keeps one access within its data. */
typedef struct
{
  const ClsFormula *formula;
  ClsSpan access;
  GPtrArray *conditions; /* of OpenCL C */
  GPtrArray *refusals;   /* their opposites, where they rest on global ids alone */
} Guard;

static void
guard_free (gpointer data)
{
  Guard *self = data;

  g_ptr_array_unref (self->conditions);
  g_ptr_array_unref (self->refusals);
  g_free (self);
}

static void
add_once (GPtrArray *texts, char *text)
{
  if (g_ptr_array_find_with_equal_func (texts, text, g_str_equal, NULL))
    g_free (text);
  else
    g_ptr_array_add (texts, text);
}

static char *
dup_joined (const GPtrArray *texts, const char *separator)
{
  GString *joined = g_string_new (NULL);

  for (guint i = 0; i < texts->len; i++)
    g_string_append_printf (joined, "%s%s", i > 0 ? separator : "", (const char *) texts->pdata[i]);
  return g_string_free (joined, FALSE);
}

static gboolean
rests_on_ids (const ClsFormula *formula, const ClsAxis *axis)
{
  for (guint t = 0; t < formula->terms->len; t++)
    if (axis->terms & 1u << t && g_array_index (formula->terms, ClsTerm, t).kind >= CLS_VARIABLE_COUNTER)
      return FALSE;
  return axis->terms != 0;
}

/* A name for the @extent of the index @code, or the product of two. */
static char *
dup_extent (const ClsSubject *subject, gint64 extent, int at, const char *code)
{
  for (guint i = 0; cls_subject_find_size (subject, extent, at, code) == NULL && i < subject->sizes->len; i++)
    {
      const ClsSize *size = &g_array_index (subject->sizes, ClsSize, i);
      const char *other = extent % size->value == 0
                              ? cls_subject_find_cofactor (subject, size, extent / size->value, at)
                              : NULL;

      if (size->variable != NULL && size->variable->parameter >= 0 && other != NULL
          && cls_subject_is_visible (subject, size->variable, at))
        return g_strdup_printf ("%s * %s", size->text, other);
    }
  return cls_subject_name_size (subject, extent, at, code);
}

static void
guard_axis (Guard *guard, const ClsSubject *subject, const ClsAxis *axis)
{
  g_autofree char *code = cls_formula_dup_axis_code (guard->formula, axis);
  g_autofree char *extent = dup_extent (subject, axis->extent, guard->access.first, code);

  if (code != NULL && axis->min < 0)
    add_once (guard->conditions, g_strdup_printf ("(int) (%s) >= 0", code));
  if (code != NULL && axis->max >= axis->extent)
    {
      add_once (guard->conditions, g_strdup_printf ("%s < %s", code, extent));
      if (rests_on_ids (guard->formula, axis))
        add_once (guard->refusals, g_strdup_printf ("%s >= %s", code, extent));
    }
}

static gboolean
is_out_of_bounds (const ClsSubject *subject, const ClsFormula *formula)
{
  for (guint i = 0; i < subject->result->offences->len; i++)
    {
      const ClsOffence *offence = &g_array_index (subject->result->offences, ClsOffence, i);

      if (offence->kind == CLS_OFFENCE_OUT_OF_BOUNDS && offence->site == formula->site)
        return TRUE;
    }
  return FALSE;
}

/* The length of the guarded object, in what one access takes. */
static char *
dup_length (const Guard *guard, const ClsSubject *subject)
{
  ClsLayout layout;
  ClsType type;

  cls_run_describe_object (subject->run, subject->index, guard->formula->object, &type, &layout);
  return dup_extent (subject, cls_layout_get_length (&layout) / MAX (1, guard->formula->width),
                     guard->access.first, NULL);
}

/* Where no formula fits, the subscript itself can still be held to the buffer's length. */
static void
guard_subscript (Guard *guard, const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;
  ClsSpan inside = cls_span_inside (outline, guard->access.first + 1);
  g_autofree char *index = NULL, *length = NULL;

  if (!cls_token_is (outline, guard->access.first + 1, "[") || guard->formula->min_index < 0)
    return;
  inside.last -= cls_token_is (outline, inside.last, "++");
  index = cls_span_dup_operand (outline, inside, CLS_BINDS_SUM);
  length = dup_length (guard, subject);
  add_once (guard->conditions, g_strdup_printf ("%s < %s", index, length));
}

/* Likewise a pointer that walks, `*p` or `*p++`. */
static void
guard_pointer (Guard *guard, const ClsSubject *subject)
{
  const ClsVariable *walker = cls_token (subject->outline, guard->access.first + 1)->variable;
  const ClsVariable *start = cls_subject_find_object (subject, guard->formula->object);
  g_autofree char *length = NULL;

  if (!cls_token_is (subject->outline, guard->access.first, "*") || walker == NULL || start == NULL
      || start->is_changed || !cls_subject_is_visible (subject, start, guard->access.first)
      || guard->formula->min_index < 0)
    return;
  length = dup_length (guard, subject);
  add_once (guard->conditions, g_strdup_printf ("%s < %s + %s", walker->name, start->name, length));
}

/* NULL where some stride is wrong, or the data is: then a guard would only hide that. */
static GPtrArray *
dup_guards (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const GPtrArray *formulas = cls_inquiry_get_formulas (inquiry, subject);
  g_autoptr (GPtrArray) guards = g_ptr_array_new_with_free_func (guard_free);

  for (guint i = 0; i < formulas->len; i++)
    {
      const ClsFormula *formula = formulas->pdata[i];
      gboolean is_outside = is_out_of_bounds (subject, formula);
      Guard *guard;

      if (is_outside && !cls_inquiry_has_expectation (inquiry)
          && (formula->disagrees || cls_inquiry_overruns_by_data (inquiry)))
        return NULL;
      if (formula->buffer < 0 && !is_outside)
        continue;

      guard = g_new (Guard, 1);
      *guard = (Guard){ formula, cls_subject_find_site (subject, formula->site),
                        g_ptr_array_new_with_free_func (g_free), g_ptr_array_new_with_free_func (g_free) };
      for (guint a = 0; a < formula->n_axes; a++)
        guard_axis (guard, subject, &formula->axes[a]);
      if (guard->conditions->len == 0 && is_outside)
        guard_subscript (guard, subject);
      if (guard->conditions->len == 0 && is_outside)
        guard_pointer (guard, subject);
      if (guard->conditions->len > 0)
        g_ptr_array_add (guards, guard);
      else
        guard_free (guard);
    }
  return g_steal_pointer (&guards);
}

static gboolean
ends_whole (const ClsAxis *axis, gint64 size)
{
  return size > 1 && axis->min == 0 && axis->max >= axis->extent && (axis->max + 1) % size == 0
         && axis->extent % size != 0;
}

/* Whether the overrun is what rounding up to whole groups, vectors or shares of the work would give. */
static gboolean
is_rounded_up (const ClsSubject *subject, const ClsFormula *formula, const ClsAxis *axis)
{
  gint64 overrun = axis->max + 1 - axis->extent;

  for (guint d = 0; d < subject->launch->global.dimensions; d++)
    {
      gint64 group = cls_range_get (&subject->launch->local, d), global = subject->launch->global.size[d];

      if ((ends_whole (axis, group) && axis->max < 2 * MAX (group, axis->extent))
          || (ends_whole (axis, global) && overrun < global && global < axis->extent))
        return TRUE;
    }
  return axis->step == 1 && ends_whole (axis, formula->width) && overrun < formula->width;
}

static ClsCandidate *
propose_guard (ClsInquiry *inquiry, const ClsSubject *subject, const GPtrArray *guards)
{
  ClsCandidate *candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_MISSING_GUARD, CLS_RANK_BROAD);

  candidate->finding = cls_inquiry_find (inquiry, subject, CLS_KIND_OUT_OF_BOUNDS, NULL);
  cls_candidate_set_reason (candidate,
                            "Nothing holds back the work-items that are past the edge of the data.");
  for (guint i = guards->len; i-- > 0;)
    {
      const ClsFormula *formula = ((const Guard *) guards->pdata[i])->formula;

      for (guint a = 0; a < formula->n_axes; a++)
        {
          const ClsAxis *axis = &formula->axes[a];
          g_autofree char *code = cls_formula_dup_axis_code (formula, axis);

          if (axis->min >= 0 && axis->max < axis->extent)
            continue;
          cls_candidate_set_reason (candidate,
                                    "%s runs from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT ", where %s has "
                                    "data from 0 to %" G_GINT64_FORMAT ", and nothing holds it back.",
                                    code != NULL && formula->width == 1 ? code : "The index", axis->min,
                                    axis->max, formula->buffer_name, axis->extent - 1);
          if (is_rounded_up (subject, formula, axis) && candidate->finding != NULL)
            candidate->support = CLS_SUPPORT_LIKELY;
        }
    }
  return candidate;
}

/* The first statement of the kernel that is more than a declaration of ids and sizes. */
static const ClsStatement *
find_first_work (const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;
  const ClsStatement *body = cls_token (outline, subject->function->body)->statement;

  for (guint i = 0; i < outline->statements->len; i++)
    {
      const ClsStatement *statement = outline->statements->pdata[i];
      gboolean is_plain =
          statement->kind == CLS_STATEMENT_SIMPLE && !cls_span_reaches (outline, statement->span, "[");

      for (int t = statement->span.first; is_plain && t < statement->span.last; t++)
        is_plain = cls_token (outline, t)->variable == NULL || !cls_token (outline, t)->variable->is_pointer;
      if (statement->parent == body && !is_plain)
        return statement;
    }
  return NULL;
}

static void
propose_return (ClsInquiry *inquiry, const ClsSubject *subject, const GPtrArray *guards,
                const char *condition)
{
  const ClsStatement *statement = find_first_work (subject);
  g_autofree char *code = g_strdup_printf ("if (%s)\n    return;", condition);
  ClsCandidate *candidate;

  if (statement == NULL)
    return;
  candidate = propose_guard (inquiry, subject, guards);
  candidate->line = candidate->finding != NULL ? candidate->finding->line : 0;
  candidate->keeps_values = TRUE;
  cls_candidate_add_before (candidate, statement, code);
  cls_candidate_set_fix (candidate, "Return early where %s.", condition);
}

/* The lowest work-item that goes astray is the limit, where no formula can say it. */
static void
propose_return_at_first_offender (ClsInquiry *inquiry, const ClsSubject *subject, const GPtrArray *guards)
{
  const ClsStatement *statement = find_first_work (subject);
  g_autofree char *id = NULL, *limit = NULL, *condition = NULL;
  gsize lowest = G_MAXSIZE;

  for (const ClsFinding *finding = NULL;
       (finding = cls_inquiry_find (inquiry, subject, CLS_KIND_OUT_OF_BOUNDS, finding)) != NULL;)
    if (finding->has_work_item)
      lowest = MIN (lowest, finding->work_item.id[0]);
  if (statement == NULL || subject->launch->global.dimensions != 1 || lowest == 0 || lowest == G_MAXSIZE)
    return;
  id = cls_subject_name_id (subject, CLS_VARIABLE_GLOBAL_ID, 0, statement->span.first);
  limit = dup_extent (subject, lowest, statement->span.first, id);
  condition = g_strdup_printf ("%s >= %s", id, limit);
  propose_return (inquiry, subject, guards, condition);
}

static const ClsStatement *
get_statement (const ClsSubject *subject, const Guard *guard)
{
  return cls_token (subject->outline, guard->access.first)->statement;
}

/* A statement that stores past the edge is skipped whole; a load from there gives a neutral value. */
static void
guard_statement (ClsInquiry *inquiry, ClsCandidate *candidate, const GPtrArray *guards, const Guard *guard)
{
  const ClsSubject *subject = candidate->subject;
  const ClsStatement *statement = get_statement (subject, guard);
  const ClsValueType *type = &cls_subject_get_site (subject, guard->formula->site)->type;
  g_autoptr (GPtrArray) conditions = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *indent = cls_token_dup_indent (subject->outline, guard->access.first);
  g_autofree char *condition = NULL, *access = cls_span_dup_text (subject->outline, guard->access);
  gboolean stores = FALSE, is_whole;
  const char *filler;

  for (guint i = 0; i < guards->len; i++)
    stores |= get_statement (subject, guards->pdata[i]) == statement
              && ((Guard *) guards->pdata[i])->formula->is_write;
  for (guint i = 0; i < guards->len; i++)
    {
      const Guard *other = guards->pdata[i];

      if (other == guard ? other->formula->is_write || !stores
                         : get_statement (subject, other) == statement && other->formula->is_write)
        for (guint c = 0; c < other->conditions->len; c++)
          add_once (conditions, g_strdup (other->conditions->pdata[c]));
    }
  condition = dup_joined (conditions, " && ");
  if (candidate->fix == NULL)
    cls_candidate_set_fix (candidate, "%s %s only where %s%s.", stores ? "Run" : "Read",
                           stores ? "the statement" : access, condition,
                           guards->len > 1 ? ", and guard the other accesses likewise" : "");
  if (stores)
    cls_candidate_prepend (candidate, statement->span.first, "if (%s)\n%s    ", condition, indent);
  if (guard->formula->is_write || cls_token_is_target (subject->outline, guard->access.last))
    return;

  /* What the statement's own guard leaves open. */
  g_ptr_array_set_size (conditions, 0);
  for (guint c = 0; c < guard->conditions->len; c++)
    if (!stores || strstr (condition, guard->conditions->pdata[c]) == NULL)
      add_once (conditions, g_strdup (guard->conditions->pdata[c]));
  g_free (condition);
  condition = dup_joined (conditions, " && ");
  is_whole = cls_token_is (subject->outline, guard->access.first - 1, CLS_ASSIGNMENTS)
             && cls_token_is (subject->outline, guard->access.last + 1, ";");
  if (conditions->len == 0)
    return;
  filler = cls_inquiry_find_filler (inquiry, subject,
                                    cls_subject_find_object (subject, guard->formula->object), type->element);
  cls_candidate_replace (candidate, guard->access, "%s%s ? %s : %s%s", is_whole ? "" : "(", condition, access,
                         cls_candidate_assume_value (candidate, filler), is_whole ? "" : ")");
  if (candidate->keeps_values && g_strcmp0 (filler, "0") != 0 && filler != NULL)
    cls_candidate_set_fix (candidate, "%s Take %s for what is not there.", candidate->fix, filler);
  candidate->keeps_values = FALSE;
}

/* Nothing in the kernel need be wrong, so no cause is named. */
static void
suspect_data (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsFinding *finding = cls_inquiry_find (inquiry, subject, CLS_KIND_OUT_OF_BOUNDS, NULL);
  ClsCandidate *candidate;

  if (finding == NULL || cls_inquiry_has_expectation (inquiry) || !cls_inquiry_overruns_by_data (inquiry))
    return;
  candidate = cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_NONE, CLS_RANK_LAST, finding);
  cls_candidate_set_reason (candidate, "The index into %s comes from values that the kernel loads.",
                            finding->buffer_name);
  cls_candidate_set_fix (
      candidate, "Compare those values with the size of %s, where the host or an earlier launch stores them.",
      finding->buffer_name);
}

void
cls_propose_guards (ClsInquiry *inquiry, const ClsSubject *subject)
{
  g_autoptr (GPtrArray) guards =
      subject->function != NULL && subject->result->kernel != NULL ? dup_guards (inquiry, subject) : NULL;
  g_autoptr (GPtrArray) refusals = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *refusal = NULL;
  ClsCandidate *candidate;

  suspect_data (inquiry, subject);
  if (guards == NULL)
    return;
  for (guint i = 0; i < guards->len; i++)
    for (guint r = 0; r < ((Guard *) guards->pdata[i])->refusals->len; r++)
      add_once (refusals, g_strdup (((Guard *) guards->pdata[i])->refusals->pdata[r]));
  refusal = dup_joined (refusals, " || ");

  /* A work-item that returns would miss the barriers. */
  if (!subject->result->kernel->has_barrier && refusals->len > 0)
    propose_return (inquiry, subject, guards, refusal);
  else if (!subject->result->kernel->has_barrier)
    propose_return_at_first_offender (inquiry, subject, guards);
  if (guards->len == 0)
    return;

  candidate = propose_guard (inquiry, subject, guards);
  candidate->keeps_values = TRUE;
  for (guint i = 0; i < guards->len; i++)
    if (get_statement (subject, guards->pdata[i]) != NULL)
      guard_statement (inquiry, candidate, guards, guards->pdata[i]);
  if (candidate->fix == NULL)
    cls_candidate_set_fix (candidate, "Test the index against the data's size before each access.");
}
