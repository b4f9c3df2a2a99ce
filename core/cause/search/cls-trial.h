/* The experiments of one inquiry: each runs a candidate's change, within a budget, and judges the run. */
#pragma once

#include "cls-inquiry.h"

typedef enum
{
  CLS_TRIAL_NO_BETTER, /* or not run */
  CLS_TRIAL_BETTER,    /* some faults are gone, and none is new */
  CLS_TRIAL_RIGHT,     /* no fault is left, and the work is still done */
} ClsTrialVerdict;

typedef struct ClsTrials ClsTrials;

/* No trial starts after @deadline, in monotonic time. */
ClsTrials *cls_trials_new (ClsInquiry *inquiry, guint builds, gint64 deadline);
void cls_trials_free (ClsTrials *self);

gboolean cls_trials_are_over (const ClsTrials *self);
ClsRunOptions cls_trials_get_options (const ClsTrials *self, gboolean needs_build);

/* Unless it is NO_BETTER, gives the run's @report. That is of the candidate's own case where the verdict
 * is RIGHT, and else may be of a mutant schema. */
ClsTrialVerdict cls_trials_screen (ClsTrials *self, const ClsCandidate *candidate, ClsReport **report);

/* The same, always on the candidate's own case, and whatever is left of the budget. */
ClsTrialVerdict cls_trials_confirm (ClsTrials *self, const ClsCandidate *candidate, ClsReport **report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsTrials, cls_trials_free)
