/* Gauss-Jordan elimination over the differences from the first point. A point enters the system only when
 * the formula so far misses it, so a long trace costs little more than a few passes. */
#include "cls-affine.h"

#include <math.h>

#define N CLS_AFFINE_VARIABLES
#define TOLERANCE 1e-6L
#define MAX_COEFFICIENT 1e15L

/* Row i, where it is in use, has a 1 in column i, and its right-hand side in column N. */
typedef struct
{
  long double rows[N][N + 1];
  gboolean is_used[N];
} System;

static void
subtract_row (long double *row, const long double *other, guint column)
{
  long double factor = row[column];

  for (guint i = 0; i <= N; i++)
    row[i] -= factor * other[i];
}

/* FALSE where the point contradicts those before it. */
static gboolean
add_point (System *system, const ClsPoint *point, const ClsPoint *origin)
{
  long double row[N + 1];
  guint pivot = 0;

  for (guint i = 0; i < N; i++)
    row[i] = (long double) point->variables[i] - origin->variables[i];
  row[N] = (long double) point->value - origin->value;
  for (guint i = 0; i < N; i++)
    if (system->is_used[i])
      subtract_row (row, system->rows[i], i);

  while (pivot < N && fabsl (row[pivot]) < TOLERANCE)
    pivot++;
  if (pivot == N)
    return FALSE;

  for (guint i = 0; i <= N; i++)
    system->rows[pivot][i] = row[i] / row[pivot];
  for (guint i = 0; i < N; i++)
    if (system->is_used[i])
      subtract_row (system->rows[i], system->rows[pivot], pivot);
  system->is_used[pivot] = TRUE;
  return TRUE;
}

static gboolean
predicts (const System *system, const ClsPoint *point, const ClsPoint *origin)
{
  long double rest = (long double) point->value - origin->value;

  for (guint i = 0; i < N; i++)
    if (system->is_used[i])
      rest -= system->rows[i][N] * ((long double) point->variables[i] - origin->variables[i]);
  return fabsl (rest) < TOLERANCE;
}

gboolean
cls_affine_fit (const ClsPoint *points, gsize n_points, ClsAffine *result)
{
  System system = { 0 };
  long double constant;

  g_return_val_if_fail (n_points > 0, FALSE);

  for (gsize i = 1; i < n_points; i++)
    if (!predicts (&system, &points[i], points))
      {
        if (!add_point (&system, &points[i], points))
          return FALSE;
        i = 0; /* the new formula has to give the earlier points too */
      }

  constant = points->value;
  for (guint i = 0; i < N; i++)
    {
      long double coefficient = roundl (system.rows[i][N]);

      if (fabsl (coefficient - system.rows[i][N]) > TOLERANCE || fabsl (coefficient) > MAX_COEFFICIENT)
        return FALSE;
      result->coefficients[i] = coefficient;
      constant -= coefficient * points->variables[i];
    }
  result->constant = CLAMP (constant, -MAX_COEFFICIENT, MAX_COEFFICIENT);
  return fabsl (constant) <= MAX_COEFFICIENT;
}
