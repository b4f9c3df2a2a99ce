/* Facts about a run that take another pass on the device, and are fetched only when a view wants them. */
#pragma once

#include "common/cls-job.h"
#include "diagnose/cls-report.h"

typedef enum
{
  CLS_FACT_STEP,     /* a ClsRun that stops after the launch */
  CLS_FACT_FAULTS,   /* a GPtrArray of ClsMarks */
  CLS_FACT_FORMULAS, /* a GPtrArray of ClsFormula */
  CLS_FACT_COUNTS,   /* a ClsCounts */
  CLS_FACT_PROFILE,  /* a ClsProfile */
  CLS_N_FACTS,
} ClsFact;

typedef struct
{
  ClsFact fact;
  int launch; /* or CLS_EVERY_LAUNCH */
  ClsEngine *engine;
  ClsReport *report;
  gpointer result; /* NULL until it is done */
} ClsFetch;

ClsFetch *cls_fetch_new (ClsFact fact, int launch, ClsEngine *engine, const ClsReport *report);
void cls_fetch_free (ClsFetch *self);

/* Moves the result into a new fetch, which outlives the job. */
ClsFetch *cls_fetch_take (ClsFetch *self);

/* A ClsJobWork. */
gboolean cls_fetch_work (gpointer self, const ClsJobContext *context, GError **error);
