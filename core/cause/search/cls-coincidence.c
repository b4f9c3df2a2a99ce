#include "cls-coincidence.h"

#include "cls-detector.h"

#define MAX_CELLS 1000000

/* Where in the data the extreme is put, in hundredths. */
static const gsize places[] = { 0, 37, 58, 100 };

/* @kase with one cell of @expectation's operand beyond all others, or NULL where that cannot be done. */
static ClsCase *
dup_with_extreme (const ClsCase *kase, const ClsExpectation *expectation, gsize place)
{
  g_autoptr (ClsCase) copy = cls_case_copy (kase);
  ClsBuffer *buffer = cls_case_get_buffer (copy, expectation->operands[0]);
  gsize n_cells = buffer->layout.rows * buffer->layout.columns;
  g_autoptr (ClsMatrix) old =
      buffer->raw == NULL && n_cells <= MAX_CELLS ? cls_buffer_dup_matrix (buffer, NULL) : NULL;
  g_autofree double *cells = old != NULL ? cls_matrix_dup_doubles (old) : NULL;
  double sign = cls_expect_kind_is_minimum (expectation->kind) ? -1 : 1, extreme;

  if (cells == NULL)
    return NULL;
  extreme = cells[0];
  for (gsize i = 1; i < n_cells; i++)
    extreme = sign * MAX (sign * extreme, sign * cells[i]);
  if (!cls_type_holds (buffer->type, extreme + sign))
    return NULL;
  cells[(n_cells - 1) * place / 100] = extreme + sign;
  cls_buffer_take_matrix (
      buffer, cls_matrix_new_from_doubles (buffer->type, buffer->layout.rows, buffer->layout.columns, cells));
  return g_steal_pointer (&copy);
}

/* @kase with random numbers for each operand of @expectation that is all one value, or NULL without any. */
static ClsCase *
dup_with_variety (const ClsCase *kase, const ClsExpectation *expectation)
{
  g_autoptr (ClsCase) copy = cls_case_copy (kase);
  gboolean has_changed = FALSE;

  for (guint i = 0; i < cls_expect_kind_get_n_operands (expectation->kind); i++)
    {
      ClsBuffer *buffer = cls_case_get_buffer (copy, expectation->operands[i]);

      /* Larger values could overflow a narrow type. */
      if (buffer->data != CLS_DATA_GENERATED || cls_type_get_size (buffer->type) < sizeof (int)
          || (buffer->generator != CLS_GENERATOR_ONES && buffer->generator != CLS_GENERATOR_ZEROS))
        continue;
      buffer->generator = CLS_GENERATOR_RANDOM;
      buffer->seed = i + 1;
      has_changed = TRUE;
    }
  return has_changed ? g_steal_pointer (&copy) : NULL;
}

/* Takes @kase, which may be NULL. */
static gboolean
goes_wrong (const ClsInquiry *self, ClsCase *kase, const ClsRunOptions *options)
{
  g_autoptr (ClsCase) taken = kase;
  g_autoptr (ClsReport) report =
      kase != NULL ? cls_check (self->engine, taken, options, self->cancellable, NULL) : NULL;

  return report != NULL && cls_report_is_wrong (report);
}

gboolean
cls_inquiry_is_coincidence (const ClsInquiry *self, const ClsCase *kase, const ClsRunOptions *options)
{
  const ClsExpectation *expectation =
      kase->expectations->len == 1 ? cls_case_get_expectation (kase, 0) : NULL;

  if (expectation == NULL)
    return FALSE;
  if (!cls_expect_kind_is_extreme (expectation->kind))
    return goes_wrong (self, dup_with_variety (kase, expectation), options);
  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    if (goes_wrong (self, dup_with_extreme (kase, expectation, places[i]), options))
      return TRUE;
  return FALSE;
}
