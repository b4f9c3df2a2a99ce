/* precision: values and indexes that pass through a type too narrow for them. */
#include "cls-carriers.h"
#include "cls-families.h"

#include <math.h>

#define MAX_SINGLE_WIDENINGS 2

/* Whether @to holds all that @from does, and more. */
static gboolean
is_wider (ClsType to, ClsType from)
{
  if (cls_type_is_float (to) != cls_type_is_float (from))
    return cls_type_is_float (to);
  return cls_type_get_size (to) > cls_type_get_size (from);
}

/* Writes @type for the one named at @token, if that is narrower. */
static void
widen (ClsCandidate *candidate, int token, const char *name, ClsType type)
{
  const ClsOutline *outline = candidate->subject->outline;
  ClsSpan span = cls_span_of_type (outline, token);
  g_autofree char *spelling = NULL;
  ClsType old;
  guint lanes;

  if (!cls_outline_read_type (outline, token, &old, &lanes) || !is_wider (type, old) || lanes > 1)
    return;
  if (candidate->edits->len == 0)
    {
      cls_candidate_set_reason (candidate,
                                "%s is a%s %s, which cannot hold the values that pass through it: they %s.",
                                name, old == CLS_TYPE_INT ? "n" : "", cls_type_get_name (old),
                                cls_type_is_float (old)    ? "are rounded"
                                : cls_type_is_float (type) ? "lose their fractions"
                                                           : "overflow");
      cls_candidate_set_fix (candidate, "Make %s a %s.", name, cls_type_get_name (type));
    }
  else
    cls_candidate_set_fix (candidate, "%s So too %s.", candidate->fix, name);
  cls_candidate_replace (candidate, span, "%s", cls_type_get_name (type));
}

static ClsCandidate *
propose_wider (ClsInquiry *inquiry, const ClsSubject *subject, GHashTable *carriers, ClsType type,
               ClsRank rank)
{
  const ClsOutline *outline = subject->outline;
  ClsCandidate *candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_PRECISION, rank);

  for (guint i = 0; i < outline->variables->len; i++)
    {
      const ClsVariable *variable = outline->variables->pdata[i];
      gboolean is_index = FALSE;

      for (int use = variable->token + 1;
           use < variable->scope_end && g_hash_table_contains (carriers, variable); use++)
        is_index |= cls_token (outline, use)->variable == variable
                    && cls_token_is (outline, cls_token_find_opening (outline, use), "[");
      if (g_hash_table_contains (carriers, variable) && !is_index)
        widen (candidate, variable->type, variable->name, type);
    }
  for (guint i = 0; i < outline->functions->len; i++)
    {
      const ClsFunction *function = outline->functions->pdata[i];

      if (g_hash_table_contains (subject->reached, function)
          && cls_span_reaches (outline, cls_span_inside (outline, function->parameters), "* float int"))
        widen (candidate, function->name - 1, cls_token (outline, function->name)->text, type);
    }
  return candidate;
}

/* An operation that is done in a narrow type before its result is widened: `a[i] * b[i]`, `1 / n`. */
static void
propose_casts (ClsInquiry *inquiry, const ClsSubject *subject, GHashTable *carriers, ClsType type)
{
  const ClsOutline *outline = subject->outline;
  guint builds = 0;

  for (int i = 1; i < outline->n_code && builds < MAX_SINGLE_WIDENINGS; i++)
    if (cls_token_is (outline, i, cls_type_is_float (type) ? "/" : "* <<") && cls_token_is_binary (outline, i)
        && cls_subject_runs (subject, i) && !cls_token_is (outline, cls_token_find_opening (outline, i), "[")
        && cls_token (outline, i)->statement->kind == CLS_STATEMENT_SIMPLE)
      {
        ClsSpan product = cls_span_around (outline, i, CLS_BINDS_PRODUCT);
        ClsSpan statement = cls_token (outline, i)->statement->span;
        g_autofree char *text = cls_span_dup_text (outline, product);
        ClsCandidate *candidate;

        if (!cls_subject_loads_data (subject, cls_type_is_float (type) ? statement : product, carriers)
            && cls_span_find (outline, statement, "float double") == 0)
          continue;
        builds++;
        candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_PRECISION, CLS_RANK_BROAD);
        cls_candidate_prepend (candidate, product.first, "(%s) ", cls_type_get_name (type));
        cls_candidate_set_reason (
            candidate, "%s is worked out in its operands' type, where it %s, and only then becomes a %s.",
            text, cls_type_is_float (type) ? "loses its fraction" : "overflows", cls_type_get_name (type));
        cls_candidate_set_fix (candidate, "Cast its first operand to %s, on line %d.",
                               cls_type_get_name (type), candidate->line);
      }
}

typedef struct
{
  gboolean overflows; /* an expected value does not fit the buffer */
  gboolean wraps;     /* every wrong value is out by a multiple of 256 */

  gsize n_wrong;
} Errors;

static Errors
measure_errors (const ClsComparison *comparison, ClsType type)
{
  Errors errors = { FALSE, !cls_type_is_float (type), comparison->n_wrong };

  for (gsize i = 0; i < comparison->rows * comparison->columns; i++)
    if (comparison->verdicts[i] == CLS_CELL_WRONG)
      {
        ClsNumber actual =
            cls_matrix_get (comparison->actual, i / comparison->columns, i % comparison->columns);
        ClsNumber expected =
            cls_matrix_get (comparison->expected, i / comparison->columns, i % comparison->columns);

        errors.overflows |= !comparison->is_total && !cls_type_holds (type, expected);
        errors.wraps &= fmodl (actual - expected, 256) == 0 && fabsl (expected) > 127;
      }
  return errors;
}

static void
widen_result (ClsCandidate *candidate, guint index, ClsType type)
{
  const ClsSubject *subject = candidate->subject;
  ClsBuffer *buffer = cls_candidate_edit_buffer (candidate, index);

  for (guint i = 0; i < subject->launch->arguments->len; i++)
    {
      const ClsVariable *parameter = cls_outline_find_parameter (subject->outline, subject->function, i);

      if (parameter != NULL && cls_subject_get_buffer (subject, i) != NULL
          && cls_subject_get_argument (subject, i)->buffer == index)
        widen (candidate, parameter->type, parameter->name, type);
    }
  cls_candidate_set_reason (candidate, "The true result does not fit in %s, whose cells are of type %s.",
                            buffer->name, cls_type_get_name (buffer->type));
  cls_candidate_set_fix (candidate, "Make %s, and what adds up to it, %s.", buffer->name,
                         cls_type_get_name (type));
  candidate->is_void |= buffer->data == CLS_DATA_MATRIX || buffer->raw != NULL;
  buffer->type = type;
}

static const ClsComparison *
find_wrong (const ClsInquiry *inquiry)
{
  for (guint i = 0; i < inquiry->report->comparisons->len; i++)
    if (((const ClsComparison *) inquiry->report->comparisons->pdata[i])->n_wrong > 0)
      return inquiry->report->comparisons->pdata[i];
  return NULL;
}

/* Has every product of loaded values worked out in @type. */
static void
cast_products (ClsCandidate *candidate, GHashTable *carriers, ClsType type)
{
  const ClsSubject *subject = candidate->subject;
  const ClsOutline *outline = subject->outline;

  for (int i = 1; candidate->edits->len > 0 && i < outline->n_code; i++)
    if (cls_token_is (outline, i, "*") && cls_token_is_binary (outline, i) && cls_subject_runs (subject, i)
        && (cls_token_is (outline, i - 1, "] )") || cls_token (outline, i - 1)->variable != NULL)
        && cls_subject_loads_data (subject, cls_span_around (outline, i - 1, CLS_BINDS_OPERAND), carriers)
        && cls_subject_loads_data (subject, cls_span_around (outline, i + 1, CLS_BINDS_OPERAND), carriers))
      cls_candidate_prepend (candidate, cls_span_around (outline, i, CLS_BINDS_PRODUCT).first, "(%s) ",
                             cls_type_get_name (type));
}

/* Half floats end at 65504, which an ordinary sum soon passes. */
static void
suspect_half_overflow (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsFinding *finding = cls_inquiry_find (inquiry, subject, CLS_KIND_NOT_FINITE, NULL);
  ClsCandidate *candidate;

  if (finding == NULL || finding->buffer < 0
      || cls_case_get_buffer (inquiry->kase, finding->buffer)->type != CLS_TYPE_HALF
      || cls_subject_find_division (subject) != 0)
    return;
  candidate = cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_PRECISION, CLS_RANK_LAST, finding);
  cls_candidate_set_reason (candidate, "%s holds halves, and a half cannot be larger than 65504.",
                            finding->buffer_name);
  cls_candidate_set_fix (candidate,
                         "Make %s a buffer of float, or scale the values down before they are stored.",
                         finding->buffer_name);
}

void
cls_propose_precision (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsComparison *comparison = find_wrong (inquiry);
  g_autoptr (GHashTable) carriers = NULL;
  ClsType type, widest;
  ClsCandidate *candidate;
  Errors errors;

  if (comparison == NULL || !cls_inquiry_is_result_alone_wrong (inquiry))
    return;
  type = cls_case_get_buffer (inquiry->kase, comparison->buffer)->type;
  widest = !cls_type_is_float (type) ? CLS_TYPE_LONG
           : type == CLS_TYPE_HALF   ? CLS_TYPE_FLOAT
                                     : CLS_TYPE_DOUBLE;
  errors = measure_errors (comparison, type);
  carriers = cls_subject_dup_carriers (subject);

  if (errors.overflows)
    widen_result (propose_wider (inquiry, subject, carriers, widest, CLS_RANK_TRACED), comparison->buffer,
                  widest);
  else
    propose_wider (inquiry, subject, carriers, type, CLS_RANK_TRACED);
  if (errors.wraps || cls_type_is_float (type))
    propose_casts (inquiry, subject, carriers, type);
  if (errors.wraps || cls_type_is_float (type))
    {
      propose_wider (inquiry, subject, carriers, widest, CLS_RANK_LAST);
      cast_products (propose_wider (inquiry, subject, carriers, widest, CLS_RANK_LAST), carriers, widest);
    }
  suspect_half_overflow (inquiry, subject);

  /* One cell is out by a multiple of 256 by chance too often, unless it is by one of 65536. */
  if (errors.overflows
      || (errors.wraps
          && (errors.n_wrong > 1 || fmodl (comparison->worst_error, 65536) == 0
              || cls_type_get_size (type) > 4)))
    {
      candidate = cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_PRECISION, CLS_RANK_LAST, NULL);
      cls_candidate_set_reason (candidate,
                                errors.overflows
                                    ? "The true result does not fit in a%s %s."
                                    : "The result has lost its high bits, as when a value passes "
                                      "through a type narrower than a%s %s.",
                                type == CLS_TYPE_INT ? "n" : "", cls_type_get_name (type));
      cls_candidate_set_fix (candidate, "Use a wider type for the result and every step towards it.");
    }
}

/* Whether the source tests @variable for being negative. */
static gboolean
is_tested_for_sign (const ClsOutline *outline, const ClsVariable *variable)
{
  for (int i = variable->token; i < variable->scope_end; i++)
    if (cls_token (outline, i)->variable == variable && cls_token_is (outline, i + 1, ">= <")
        && cls_token_is (outline, i + 2, "0"))
      return TRUE;
  return FALSE;
}

/* An index or counter that wraps round: too narrow for the data, or unsigned and counted below zero. */
void
cls_propose_wider_indexes (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;
  g_autoptr (GHashTable) carriers = cls_subject_dup_carriers (subject);

  for (guint i = 0; i < outline->variables->len; i++)
    {
      const ClsVariable *variable = outline->variables->pdata[i];
      ClsSpan span = cls_span_of_type (outline, variable->type);
      ClsCandidate *candidate;
      ClsType type;

      if (!cls_subject_is_integer (subject, variable) || !cls_subject_runs (subject, variable->token)
          || g_hash_table_contains (carriers, variable)
          || !cls_outline_read_type (outline, variable->type, &type, NULL)
          || (cls_type_get_size (type) >= sizeof (int)
              && (cls_type_is_signed (type) || !is_tested_for_sign (outline, variable))))
        continue;
      candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_PRECISION, CLS_RANK_BROAD);
      cls_candidate_replace (candidate, span, "int");
      cls_candidate_set_reason (
          candidate, "%s is a %s, which cannot hold the values that it is given, so it wraps round.",
          variable->name, cls_token (outline, variable->type)->text);
      cls_candidate_set_fix (candidate, "Make %s an int.", variable->name);
    }
}
