/* zero-pivot: an elimination that divides by zero, or nearly so. */
#include "cls-carriers.h"
#include "cls-families.h"

#include <math.h>

#define MAX_PIVOT_ORDER 512
#define TINY_PIVOT 1e-3 /* of the largest cell below it */
#define PIVOTING                                                                                             \
  "Before each step, exchange the pivot's row with the one below it that has the largest magnitude in that " \
  "column."

/* Eliminates without exchanging rows. Returns the first step whose pivot is all but zero, or -1. */
static int
find_bad_pivot (const ClsMatrix *matrix, double *pivot)
{
  gsize n = cls_matrix_get_layout (matrix)->rows, width = cls_matrix_get_layout (matrix)->columns;
  g_autofree double *cells = cls_matrix_dup_doubles (matrix);

  for (gsize k = 0; k + 1 < n; k++)
    {
      double largest = 0;

      *pivot = cells[k * width + k];
      for (gsize row = k; row < n; row++)
        largest = MAX (largest, fabs (cells[row * width + k]));
      if (fabs (*pivot) <= TINY_PIVOT * largest)
        return largest > 0 ? (int) k : -1;
      for (gsize row = k + 1; row < n; row++)
        for (gsize column = n; column-- > k;)
          cells[row * width + column] -= cells[row * width + k] / *pivot * cells[k * width + column];
    }
  return -1;
}

/* A search for the pivot that compares signed values passes over a large negative one, and may take a zero.
 */
static void
propose_magnitudes (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;
  g_autoptr (GHashTable) carriers = cls_subject_dup_carriers (subject);

  for (int i = 1; i < outline->n_code; i++)
    {
      ClsSpan left, right;
      ClsCandidate *candidate;

      if (!cls_token_is (outline, i, CLS_COMPARISONS) || !cls_subject_runs (subject, i))
        continue;
      left = cls_span_around (outline, i - 1, CLS_BINDS_SHIFT);
      right = cls_span_around (outline, i + 1, CLS_BINDS_SHIFT);
      if (!cls_subject_loads_data (subject, left, carriers)
          || !cls_subject_loads_data (subject, right, carriers))
        continue;
      candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_ZERO_PIVOT, CLS_RANK_TRACED);
      cls_candidate_prepend (candidate, left.first, "fabs(");
      cls_candidate_append (candidate, left.last, ")");
      cls_candidate_prepend (candidate, right.first, "fabs(");
      cls_candidate_append (candidate, right.last, ")");
      cls_candidate_set_reason (
          candidate,
          "The search for a pivot on line %d compares signed values, so it prefers a zero to a negative one.",
          candidate->line);
      cls_candidate_set_fix (candidate, "Compare them by fabs.");
    }
}

/* Whether the assignment at @token takes a product from a value: `-= f * x`, `= a - f * x`, `= fma (-f, x,
 * a)`. */
static gboolean
subtracts_product (const ClsOutline *outline, int token)
{
  ClsSpan value = cls_span_around (outline, token + 1, CLS_BINDS_CHOICE);
  gboolean subtracts = cls_token_is (outline, token, "-="), multiplies = FALSE;

  for (int i = value.first; i <= value.last;
       i = cls_token_is (outline, i, "[") ? cls_token_skip (outline, i) : i + 1)
    {
      subtracts |= cls_token_is (outline, i, "-");
      multiplies |= cls_token_is (outline, i, "fma mad")
                    || (cls_token_is (outline, i, "*") && cls_token_is_binary (outline, i));
    }
  return subtracts && multiplies;
}

/* Whether some launch takes a multiple of one cell from another. */
static gboolean
eliminates (const ClsInquiry *inquiry)
{
  for (guint s = 0; s < inquiry->subjects->len; s++)
    {
      const ClsSubject *subject = inquiry->subjects->pdata[s];
      const ClsOutline *outline = subject->outline;

      for (int i = 1; i < outline->n_code; i++)
        if (cls_token_is (outline, i, "= -= +=") && cls_token_is (outline, i - 1, "] )")
            && cls_subject_runs (subject, i) && subtracts_product (outline, i))
          return TRUE;
    }
  return FALSE;
}

/* The matrix that an expected inverse is of; without one, any buffer may be it. */
static gboolean
may_be_eliminated (const ClsInquiry *inquiry, guint buffer)
{
  const ClsExpectation *expectation =
      cls_inquiry_has_expectation (inquiry) ? cls_case_get_expectation (inquiry->kase, 0) : NULL;

  return expectation == NULL || expectation->kind != CLS_EXPECT_INVERSE || expectation->operands[0] == buffer;
}

/* Where no buffer is the matrix as a whole, as in a batch, a division that leaves NaN or infinity must do. */
static void
suspect_division (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *not_finite, int line)
{
  ClsCandidate *candidate =
      cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_ZERO_PIVOT, CLS_RANK_LAST, not_finite);

  candidate->line = line;
  cls_candidate_set_reason (
      candidate, "The elimination divides by each pivot on line %d, and a pivot can be zero.", line);
  cls_candidate_set_fix (candidate, PIVOTING);
}

void
cls_propose_pivots (ClsInquiry *inquiry, const ClsSubject *subject)
{
  int line = cls_inquiry_is_result_alone_wrong (inquiry) ? cls_subject_find_division (subject) : 0;
  const ClsFinding *not_finite = cls_inquiry_find (inquiry, NULL, CLS_KIND_NOT_FINITE, NULL);

  if (line == 0 || !eliminates (inquiry))
    return;
  if (!cls_subject_uses (subject, "fabs"))
    propose_magnitudes (inquiry, subject);
  /* A kernel that searches for its pivots is not undone by the matrix's own. */
  else if (not_finite == NULL)
    return;
  for (guint i = 0; i < inquiry->kase->buffers->len; i++)
    {
      const ClsBuffer *buffer = cls_case_get_buffer (inquiry->kase, i);
      const ClsLayout *layout = &buffer->layout;
      ClsCandidate *candidate;
      double pivot = 0;
      int step;

      if (!cls_type_is_float (buffer->type) || !may_be_eliminated (inquiry, i)
          || layout->rows > MIN (layout->columns, MAX_PIVOT_ORDER) || layout->columns > 2 * layout->rows
          || (step = find_bad_pivot (subject->run->buffers[i].before, &pivot)) < 0)
        continue;
      candidate = cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_ZERO_PIVOT, CLS_RANK_LAST, not_finite);
      candidate->line = line;
      cls_candidate_set_reason (
          candidate, "Step %d of the elimination divides by the pivot %s[%d, %d], which is %s%.2g by then.",
          step, buffer->name, step, step, pivot != 0 ? "only " : "", pivot);
      cls_candidate_set_fix (candidate, PIVOTING);
      return;
    }
  if (not_finite != NULL)
    suspect_division (inquiry, subject, not_finite, line);
}
