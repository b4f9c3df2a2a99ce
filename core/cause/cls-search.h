/* Runs an inquiry's candidates, best first, until one comes out right or the budget is spent. */
#pragma once

#include "cause/cls-explain.h"
#include "cause/cls-inquiry.h"

/* One mistake. */
typedef struct ClsStep ClsStep;
struct ClsStep
{
  ClsInquiry *inquiry; /* into the case as the steps before have mended it */
  const ClsCandidate *candidate;
  ClsReport *after;  /* of the run with its change, where that mended this mistake; else NULL */
  gboolean is_right; /* and nothing else was wrong then */
  ClsStep *next;
};

/* Takes @inquiry. NULL where no cause is supported. */
ClsStep *cls_search (ClsInquiry *inquiry, const ClsExplainOptions *options);
void cls_step_free (ClsStep *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsStep, cls_step_free)
