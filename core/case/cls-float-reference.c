#include "case/cls-float-reference.h"

#include "base/cls-memory.h"
#include "case/cls-inverse.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

static gsize
count_results (const ClsFloatReference *self)
{
  return self->recipe->rows * self->recipe->columns;
}

static void
take_magnitudes (double *values, gsize n_values)
{
  for (gsize i = 0; i < n_values; i++)
    values[i] = fabs (values[i]);
}

static double *
multiply_doubles (const double *a, const double *b, gsize rows, gsize columns, gsize depth)
{
  double *product = cls_new_doubles (rows * columns);

  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, columns, depth, 1, a, depth, b, columns, 0,
               product, columns);
  return product;
}

static void
multiply (ClsFloatReference *self)
{
  const gsize rows = cls_matrix_get_layout (self->recipe->operands[0])->rows;
  const gsize depth = cls_matrix_get_layout (self->recipe->operands[1])->rows;
  const gsize columns = cls_matrix_get_layout (self->recipe->operands[1])->columns;
  g_autofree double *a = cls_matrix_dup_doubles (self->recipe->operands[0]);
  g_autofree double *b = cls_matrix_dup_doubles (self->recipe->operands[1]);

  self->n_terms = depth;
  self->quantum =
      cls_quantum_update (INFINITY, a, rows * depth) * cls_quantum_update (INFINITY, b, depth * columns);
  self->values = multiply_doubles (a, b, rows, columns, depth);
  take_magnitudes (a, rows * depth);
  take_magnitudes (b, depth * columns);
  self->magnitudes = multiply_doubles (a, b, rows, columns, depth);
}

static void
add (ClsFloatReference *self)
{
  const gsize n_cells = count_results (self);

  self->n_terms = 2;
  self->values = cls_matrix_dup_doubles (self->recipe->operands[0]);
  self->magnitudes = cls_matrix_dup_doubles (self->recipe->operands[1]);
  for (gsize i = 0; i < n_cells; i++)
    {
      const double a = self->values[i], b = self->magnitudes[i];

      self->values[i] = a + b;
      self->magnitudes[i] = fabs (a) + fabs (b);
    }
}

static void
sum (ClsFloatReference *self)
{
  const ClsRecipe *recipe = self->recipe;
  const ClsLayout *layout = cls_matrix_get_layout (recipe->operands[0]);
  const gsize n_results = count_results (self);
  g_autofree double *cells = cls_matrix_dup_doubles (recipe->operands[0]);
  g_autofree long double *totals = g_new0 (long double, n_results);

  self->n_terms = layout->rows * layout->columns / n_results;
  self->quantum = cls_quantum_update (INFINITY, cells, layout->rows * layout->columns);
  self->values = g_new (double, n_results);
  self->magnitudes = g_new0 (double, n_results);

  /* Cells that go into one result and lie side by side are added up in registers. */
  const gsize run = recipe->column_step == 0 ? layout->columns : 1;

  for (gsize row = 0; row < layout->rows; row++)
    for (gsize column = 0; column < layout->columns; column += run)
      {
        const double *terms = cells + row * layout->columns + column;
        const gsize result = row * recipe->row_step + column * recipe->column_step;
        long double total = 0;
        double magnitude = 0;

        for (gsize i = 0; i < run; i++)
          {
            total += terms[i];
            magnitude += fabs (terms[i]);
          }
        totals[result] += total;
        self->magnitudes[result] += magnitude;
      }

  for (gsize i = 0; i < n_results; i++)
    self->values[i] = totals[i];
}

static void
find_extremes (ClsFloatReference *self)
{
  const ClsRecipe *recipe = self->recipe;
  const ClsLayout *layout = cls_matrix_get_layout (recipe->operands[0]);
  const gsize n_results = count_results (self);
  const double sign = recipe->kind == CLS_RECIPE_MAX ? 1 : -1;
  g_autofree double *cells = cls_matrix_dup_doubles (recipe->operands[0]);

  self->values = g_new0 (double, n_results);
  self->ignoring_nan = g_new (double, n_results);
  for (gsize i = 0; i < n_results; i++)
    self->ignoring_nan[i] = -sign * INFINITY;

  for (gsize row = 0; row < layout->rows; row++)
    for (gsize column = 0; column < layout->columns; column++)
      {
        const double value = cells[row * layout->columns + column];
        const gsize result = row * recipe->row_step + column * recipe->column_step;

        if (isnan (value))
          self->values[result] = NAN;
        else if (sign * value > sign * self->ignoring_nan[result])
          self->ignoring_nan[result] = value;
      }

  for (gsize i = 0; i < n_results; i++)
    if (!isnan (self->values[i]))
      self->values[i] = self->ignoring_nan[i];
}

gboolean
cls_float_reference_init (ClsFloatReference *self, const ClsRecipe *recipe, ClsPrecision precision,
                          GError **error)
{
  *self = (ClsFloatReference){ .recipe = recipe, .precision = precision };
  switch (recipe->kind)
    {
    case CLS_RECIPE_COPY:
      self->values = cls_matrix_dup_doubles (recipe->operands[0]);
      break;
    case CLS_RECIPE_ADD:
      add (self);
      break;
    case CLS_RECIPE_PRODUCT:
      multiply (self);
      break;
    case CLS_RECIPE_INVERSE:
      self->values = cls_inverse_compute (recipe->operands[0], recipe->name,
                                          precision.roundoff + DBL_EPSILON / 2, &self->bounds, error);
      break;
    case CLS_RECIPE_SUM:
      sum (self);
      break;
    case CLS_RECIPE_MIN:
    case CLS_RECIPE_MAX:
      find_extremes (self);
      break;
    }
  return self->values != NULL;
}

void
cls_float_reference_clear (ClsFloatReference *self)
{
  g_clear_pointer (&self->values, g_free);
  g_clear_pointer (&self->magnitudes, g_free);
  g_clear_pointer (&self->bounds, g_free);
  g_clear_pointer (&self->ignoring_nan, g_free);
}

static double *
dup_terms (const ClsFloatReference *self, gsize cell)
{
  const ClsRecipe *recipe = self->recipe;
  const ClsMatrix *a = recipe->operands[0], *b = recipe->operands[1];

  if (recipe->kind == CLS_RECIPE_SUM && count_results (self) == 1)
    return cls_matrix_dup_doubles (a);

  double *terms = g_new (double, self->n_terms);
  const gsize columns = b != NULL ? cls_matrix_get_layout (b)->columns : 1;

  for (gsize k = 0; k < self->n_terms; k++)
    if (recipe->kind == CLS_RECIPE_PRODUCT)
      terms[k] = cls_matrix_get (a, cell / columns, k) * cls_matrix_get (b, k, cell % columns);
    else
      terms[k] = recipe->row_step != 0 ? cls_matrix_get (a, cell, k) : cls_matrix_get (a, k, cell);
  return terms;
}

double
cls_float_reference_get_bound (const ClsFloatReference *self, gsize cell, double error, gssize *budget)
{
  if (self->magnitudes == NULL)
    return self->bounds != NULL ? self->bounds[cell] : self->bound;

  const ClsSum total = { self->n_terms, self->values[cell], self->magnitudes[cell], self->quantum };
  const double worst = cls_sum_get_worst_error (&total, self->precision);
  const double random = cls_sum_get_random_error (&total, self->precision);

  /* In double the reference rounds as much as the kernel, and the wide bound is sharp enough. */
  if (self->precision.roundoff < DBL_EPSILON || !(error <= worst && random < worst))
    return worst;
  if (error <= random)
    return random;
  if (*budget <= 0)
    return worst;

  g_autofree double *terms = dup_terms (self, cell);
  const double drift = cls_sum_get_drift (&total, self->precision, terms);

  *budget -= self->n_terms;
  return MIN (worst, random + drift);
}
