/* LAPACK reads our rows as columns, so it works on the transpose throughout; the inverse of that, read back
 * by rows, is the one wanted. */
#include "case/cls-inverse.h"

#include "case/cls-rounding.h"

#include <lapacke.h>
#include <math.h>

/* An answer further off than this share of the largest cell has no right digit, whatever the condition. */
#define USELESS_ERROR 0.25

typedef struct
{
  lapack_int size;
  double *cells; /* the LU factors of the scaled matrix */
  double *row_scales, *column_scales;
  lapack_int *pivots;
  double largest;   /* the matrix's largest magnitude, times its growth in the elimination */
  double condition; /* of the scaled matrix; infinite after a zero pivot */
} Factors;

static void
factors_clear (Factors *self)
{
  g_free (self->cells);
  g_free (self->row_scales);
  g_free (self->column_scales);
  g_free (self->pivots);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Factors, factors_clear)

static void
apply_scales (double *cells, gsize size, const double *row_scales, const double *column_scales)
{
  for (gsize column = 0; column < size; column++)
    for (gsize row = 0; row < size; row++)
      cells[column * size + row] = cells[column * size + row] * row_scales[row] * column_scales[column];
}

/* Scaling, by powers of two, keeps a matrix such as diag (1, 1e-20) from being taken for singular. */
static void
factorize (Factors *self)
{
  const lapack_int n = self->size;
  double row_ratio, column_ratio, unused, reciprocal = 0;

  self->condition = INFINITY;
  self->largest = LAPACKE_dlange (LAPACK_COL_MAJOR, 'M', n, n, self->cells, n);
  if (LAPACKE_dgeequb (LAPACK_COL_MAJOR, n, n, self->cells, n, self->row_scales, self->column_scales,
                       &row_ratio, &column_ratio, &unused)
      != 0)
    return;
  apply_scales (self->cells, n, self->row_scales, self->column_scales);

  const double norm = LAPACKE_dlange (LAPACK_COL_MAJOR, '1', n, n, self->cells, n);
  const double before = LAPACKE_dlange (LAPACK_COL_MAJOR, 'M', n, n, self->cells, n);

  if (LAPACKE_dgetrf (LAPACK_COL_MAJOR, n, n, self->cells, n, self->pivots) != 0)
    return;
  self->largest *= MAX (1, LAPACKE_dlange (LAPACK_COL_MAJOR, 'M', n, n, self->cells, n) / before);
  LAPACKE_dgecon (LAPACK_COL_MAJOR, '1', n, self->cells, n, norm, &reciprocal);
  self->condition = 1 / reciprocal;
}

static gboolean
refuse_singular (const Factors *self, const char *name, ClsType type, GError **error)
{
  const double limit = 0.5 / cls_precision_of (type).roundoff;
  const double double_limit = 0.5 / cls_precision_of (CLS_TYPE_DOUBLE).roundoff;

  if (self->condition < limit)
    return TRUE;
  if (!isfinite (self->condition))
    return cls_fail (error, CLS_ERROR_SINGULAR, "%s is singular: it has no inverse", name);
  return cls_fail (error, CLS_ERROR_SINGULAR,
                   "%s is singular to the precision of %s: its condition number is about %.0e, so no digit "
                   "of an inverse would be right%s",
                   name, cls_type_get_name (type), self->condition,
                   self->condition < double_limit ? ". In double it can be inverted" : "");
}

static gboolean
factors_init (Factors *self, const ClsMatrix *matrix, const char *name, ClsType type, GError **error)
{
  const ClsLayout *layout = cls_matrix_get_layout (matrix);
  const gsize size = layout->rows;

  if (layout->columns != size)
    return cls_fail (error, CLS_ERROR_INVALID, "%s is %zux%zu, and only a square matrix has an inverse", name,
                     size, layout->columns);

  self->size = size;
  self->cells = cls_matrix_dup_doubles (matrix);
  for (gsize i = 0; i < size * size; i++)
    if (!isfinite (self->cells[i]))
      return cls_fail (error, CLS_ERROR_INVALID, "%s has no inverse: %s[%zu, %zu] is %s", name, name,
                       i / size, i % size, isnan (self->cells[i]) ? "NaN" : "infinite");

  self->row_scales = g_new (double, size);
  self->column_scales = g_new (double, size);
  self->pivots = g_new (lapack_int, size);
  factorize (self);
  return refuse_singular (self, name, type, error);
}

gboolean
cls_inverse_check (const ClsMatrix *matrix, const char *name, ClsType type, GError **error)
{
  g_auto (Factors) factors = { 0 };

  return factors_init (&factors, matrix, name, type, error);
}

/* Elimination inverts some A + E, where no cell of E is much over n roundings of the largest number met.
 * That moves the inverse X by X E X, so cell (i, j) by about |row i of X| |E| |column j of X|. The 64
 * leaves small matrices room for an elimination that picks other pivots, or none. */
static double *
bound_errors (const double *inverse, gsize size, double largest_met, double roundoff)
{
  const double perturbation = (64 + 4.0 * size) * roundoff * largest_met;
  const double largest = LAPACKE_dlange (LAPACK_COL_MAJOR, 'M', size, size, inverse, size);
  g_autofree double *rows = g_new0 (double, size);
  g_autofree double *columns = g_new0 (double, size);
  double *bounds = g_malloc_n (size * size, sizeof (double));

  for (gsize row = 0; row < size; row++)
    for (gsize column = 0; column < size; column++)
      {
        const double share = inverse[row * size + column] / largest;

        rows[row] += share * share;
        columns[column] += share * share;
      }

  for (gsize row = 0; row < size; row++)
    for (gsize column = 0; column < size; column++)
      bounds[row * size + column] =
          largest * MIN (perturbation * largest * sqrt (rows[row] * columns[column]), USELESS_ERROR);
  return bounds;
}

double *
cls_inverse_compute (const ClsMatrix *matrix, const char *name, double roundoff, double **bounds,
                     GError **error)
{
  g_auto (Factors) factors = { 0 };

  if (!factors_init (&factors, matrix, name, CLS_TYPE_DOUBLE, error))
    return NULL;

  LAPACKE_dgetri (LAPACK_COL_MAJOR, factors.size, factors.cells, factors.size, factors.pivots);

  /* The inverse of R A C is C^-1 A^-1 R^-1, so the scales change sides. */
  apply_scales (factors.cells, factors.size, factors.column_scales, factors.row_scales);
  *bounds = bound_errors (factors.cells, factors.size, factors.largest, roundoff);
  return g_steal_pointer (&factors.cells);
}
