/* A buffer's contents held against an expectation's reference result. */
#pragma once

#include "case/cls-case.h"

typedef enum
{
  CLS_CELL_EXACT,   /* the true value, or the nearest to it that the buffer's float type has */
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
  ClsMatrix *expected; /* dense; 64-bit integers where they hold the true result, else double */
  guint8 *verdicts;    /* a ClsCellVerdict for each cell */
  gsize n_wrong, n_rounded;
  gsize first_wrong; /* a cell, where n_wrong > 0 */
  gsize worst;       /* the cell with the largest error, a wrong one if there is any, and for that cell: */
  double worst_error, worst_bound;
  double largest; /* the largest finite expected magnitude */
} ClsComparison;

/* @actual has the type and layout of the expectation's buffer. Fails where the shapes do not fit the
 * operation, or an inverse is expected of a singular matrix. */
ClsComparison *cls_comparison_new (const ClsCase *kase, const ClsExpectation *expectation,
                                   const ClsMatrix *actual, GError **error);
ClsComparison *cls_comparison_ref (const ClsComparison *self);
void cls_comparison_unref (ClsComparison *self);

/* The error of the worst cell, over the largest expected magnitude. */
double cls_comparison_get_relative_error (const ClsComparison *self);

/* The slow half of a comparison, for whoever holds many results against one expectation. */
typedef struct ClsReference ClsReference;

ClsReference *cls_reference_new (const ClsCase *kase, const ClsExpectation *expectation, GError **error);
ClsComparison *cls_reference_compare (const ClsReference *self, const ClsMatrix *actual);
void cls_reference_free (ClsReference *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsReference, cls_reference_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsComparison, cls_comparison_unref)
