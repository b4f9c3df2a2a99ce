/* Compares a buffer's contents with an expectation's reference result. */
#pragma once

#include "cls-case.h"

typedef enum
{
  CLS_CELL_EXACT,     /* the true value, or the nearest to it that the buffer's float type has */
  CLS_CELL_ROUNDED,   /* differs, by rounding or within the stated tolerance */
  CLS_CELL_UNDECIDED, /* differs by an amount that rounding or a mistake could explain */
  CLS_CELL_WRONG,
} ClsCellVerdict;

/* Unchanging once handed out. Cells are the buffer's logical cells, row by row. For partial sums there is
 * one cell, the total, and @is_total is set. */
typedef struct
{
  guint buffer;
  gsize rows, columns;
  gboolean is_total;
  ClsMatrix *actual;   /* in the buffer's type; the total in a wider one */
  ClsMatrix *expected; /* dense; 64-bit integers where they hold the true result, else double */
  guint8 *verdicts;    /* a ClsCellVerdict for each cell */
  gsize n_wrong, n_undecided, n_rounded;
  gsize first_wrong; /* a cell, where n_wrong > 0 */
  gsize worst;       /* of the cells with the gravest verdict, the one with the largest error */
  double worst_error;
  gboolean is_exact; /* every cell is known to be the true value */
  gsize n_terms;     /* in each cell of a float sum or product, else 0 */
  double roundoff;   /* of the narrowest float type among operands and result, or 0 */
  double largest;    /* the largest finite expected magnitude */
} ClsComparison;

/* @actual has the type and layout of the expectation's buffer. Fails where the shapes do not fit the
 * operation, or an inverse is expected of a singular matrix. */
ClsComparison *cls_comparison_new (const ClsCase *kase, const ClsExpectation *expectation,
                                   const ClsMatrix *actual, GError **error);
ClsComparison *cls_comparison_ref (const ClsComparison *self);
void cls_comparison_unref (ClsComparison *self);

/* How far @cell is from its expected value. */
double cls_comparison_get_error (const ClsComparison *self, gsize cell);

/* Brings the counts up to date, after undecided cells have been given other verdicts. */
void cls_comparison_recount (ClsComparison *self);

/* The error of the worst cell, over the largest expected magnitude. */
double cls_comparison_get_relative_error (const ClsComparison *self);

/* The reference result alone, which is the slow part. Use it to compare many results with one expectation. */
typedef struct ClsReference ClsReference;

ClsReference *cls_reference_new (const ClsCase *kase, const ClsExpectation *expectation, GError **error);
ClsComparison *cls_reference_compare (const ClsReference *self, const ClsMatrix *actual);
void cls_reference_free (ClsReference *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsReference, cls_reference_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsComparison, cls_comparison_unref)
