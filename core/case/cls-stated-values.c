#include "case/cls-stated-values.h"

#include "case/cls-rounding.h"

#include <math.h>

/* The roundings that a short formula with a few library functions may gather. */
#define FEW_ROUNDINGS 16

/* Below this share of the largest value, one that was computed in double stands for zero. */
#define DOUBLE_NOISE 1e-14
#define MAX_DECIMALS 9

/* A value of float holds its decimals only so well. */
static gboolean
has_decimals (const double *values, gsize n_values, int decimals)
{
  const double scale = pow (10, decimals);

  for (gsize i = 0; i < n_values; i++)
    if (isfinite (values[i])
        && fabs (values[i] * scale - rint (values[i] * scale)) > 0x1p-24 * fabs (values[i] * scale))
      return FALSE;
  return TRUE;
}

/* People type and print results with a few decimals. Whole numbers are taken to be meant. */
static double
find_last_digit (const double *values, gsize n_values)
{
  for (int decimals = 0; decimals <= MAX_DECIMALS; decimals++)
    if (has_decimals (values, n_values, decimals))
      return decimals > 0 ? 0.5 * pow (10, -decimals) : 0;
  return 0;
}

/* What cancellation leaves of numbers about as large as @scale. */
static double
get_noise (const ClsStatedValues *self, double scale)
{
  return FEW_ROUNDINGS * self->roundoff * MIN (self->largest, scale);
}

void
cls_stated_values_init (ClsStatedValues *self, const double *values, gsize n_values, ClsType type)
{
  *self = (ClsStatedValues){
    .share = type == CLS_TYPE_HALF    ? 1e-2
             : type == CLS_TYPE_FLOAT ? 1e-4
                                      : 1e-10,
    .roundoff = cls_precision_of (type).roundoff,
    .last_digit = find_last_digit (values, n_values),
  };
  for (gsize i = 0; i < n_values; i++)
    if (isfinite (values[i]))
      self->largest = MAX (self->largest, fabs (values[i]));
  self->typical = cls_find_typical_magnitude (values, n_values, get_noise (self, 1));
}

ClsCellVerdict
cls_stated_values_judge (const ClsStatedValues *self, double expected, double error)
{
  if (error > self->share * self->largest)
    return CLS_CELL_WRONG;
  return error <= self->share * fabs (expected) + self->last_digit ? CLS_CELL_ROUNDED : CLS_CELL_UNDECIDED;
}

ClsCellVerdict
cls_stated_values_reconsider (const ClsStatedValues *self, double expected, double error,
                              const ClsSensitivity *sensitivity)
{
  const gboolean is_zero = fabs (expected) <= DOUBLE_NOISE * self->largest;
  const gboolean has_a_digit = error <= fabs (expected) / 2;
  const double noise = get_noise (self, MAX (sensitivity->largest_input, 1));

  /* Inputs that were as near to the given ones as a cell need be to its value could have given it. */
  if (error <= sensitivity->movement)
    return CLS_CELL_ROUNDED;

  /* Constants cancel too, as in a sine of pi, and no change of the inputs shows that. */
  if (error <= noise && (is_zero || has_a_digit || !sensitivity->was_disturbed))
    return CLS_CELL_ROUNDED;
  if (error > self->share * self->typical)
    return CLS_CELL_WRONG;
  return sensitivity->was_disturbed && !is_zero && !has_a_digit && error > noise ? CLS_CELL_WRONG
                                                                                 : CLS_CELL_UNDECIDED;
}
