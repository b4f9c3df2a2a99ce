/* The results of floating-point operations, in wider arithmetic, and how far a correct kernel may miss them.
 */
#pragma once

#include "case/cls-recipe.h"
#include "case/cls-rounding.h"

typedef struct
{
  const ClsRecipe *recipe;
  ClsPrecision precision; /* the coarsest in which the kernel may have worked */
  double *values;         /* the result's cells, row by row */

  /* Where cells are sums: */
  double *magnitudes;
  gsize n_terms;
  double quantum;

  /* Where they are not: a bound for each cell, or else one for all. */
  double *bounds;
  double bound;

  double *ignoring_nan; /* a minimum or maximum as fmin and fmax would give it, which is as right; or NULL */
} ClsFloatReference;

/* Borrows @recipe. */
gboolean cls_float_reference_init (ClsFloatReference *self, const ClsRecipe *recipe, ClsPrecision precision,
                                   GError **error);
void cls_float_reference_clear (ClsFloatReference *self);

/* The bound for @cell, made as sharp as is needed to judge an @error of that size. Sharpening goes through
 * the cell's terms, and takes their number off @budget; once that is spent, bounds stay wide. */
double cls_float_reference_get_bound (const ClsFloatReference *self, gsize cell, double error,
                                      gssize *budget);
