/* What a built-in operation came to: its result, and how far that can be trusted. */
#pragma once

#include "cls-request.h"
#include "cls-session.h"

typedef struct
{
  ClsMatrix *result;
  ClsComparison *comparison;
  gboolean is_verified; /* every cell is right but for rounding */
  gboolean is_wrong;    /* some cell is not. With neither, the data is too hard to tell */
  gboolean is_exact;
  double error;   /* the largest error of a cell, over the largest expected magnitude */
  double seconds; /* all launches, by OpenCL's events */

  gboolean is_inverse; /* and then, for the result X, in the 1-norm: */
  double residual;     /* |A X - I| */
  double condition;    /* |A| |inverse of A| */
} ClsOutcome;

/* Sums up the report on a case from cls_request_make_case(). Fails where a launch did, and with
 * CLS_ERROR_SINGULAR where an inverse came out as garbage. */
ClsOutcome *cls_outcome_new (const ClsReport *report, GError **error);
void cls_outcome_free (ClsOutcome *self);

/* Turns the first launch that failed into an error. */
gboolean cls_outcome_check_launches (const ClsRun *run, GError **error);

/* One line for people: "Verified: relative error 2.1e-07, residual 3.0e-06, condition 429". */
char *cls_outcome_describe (const ClsOutcome *self);

/* Makes the case, runs it plain, and judges it. @options may be NULL. */
ClsOutcome *cls_request_run (const ClsRequest *request, ClsEngine *engine, const ClsRunOptions *options,
                             GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsOutcome, cls_outcome_free)
