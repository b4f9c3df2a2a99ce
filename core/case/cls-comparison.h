/* A buffer's contents held against an expectation's reference result. */
#pragma once

#include "case/cls-case.h"

typedef enum
{
  CLS_CELL_EXACT,
  CLS_CELL_ROUNDED, /* differs, within the rounding bound */
  CLS_CELL_WRONG,
} ClsCellVerdict;

/* Unchanging once built. Cells are the buffer's logical cells, row by row. For partial sums there is
 * one cell, the total, and @is_total is set. */
typedef struct
{
  guint buffer;
  gsize rows, columns;
  gboolean is_total;
  ClsMatrix *actual;   /* in the buffer's type; the total in a wider one */
  ClsMatrix *expected; /* dense; double for a float buffer, else 64-bit integers */
  guint8 *verdicts;    /* a ClsCellVerdict for each cell */
  gsize n_wrong, n_rounded;
  gsize first_wrong; /* a cell, where n_wrong > 0 */
  gsize worst;       /* the cell with the largest error, and for that cell: */
  double worst_error, worst_bound;
} ClsComparison;

/* @actual has the type and layout of the expectation's buffer. Fails where the shapes do not fit the
 * operation, or an inverse is expected of a singular matrix. */
ClsComparison *cls_comparison_new (const ClsCase *kase, const ClsExpectation *expectation,
                                   const ClsMatrix *actual, GError **error);
ClsComparison *cls_comparison_ref (const ClsComparison *self);
void cls_comparison_unref (ClsComparison *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsComparison, cls_comparison_unref)
