/* All that running a revision yields. It comes in stages, so that the window can show each as it arrives.
 * The stages block, and need no display. */
#pragma once

#include "cls-job.h"
#include "cls-profile.h"
#include "cls-report.h"
#include "cls-revision.h"

typedef enum
{
  CLS_STAGE_RESOLVE, /* the case, and nothing run */
  CLS_STAGE_VERIFY,  /* a built-in operation at full speed: its time and its verdict */
  CLS_STAGE_CHECK,   /* the traced run and its findings */
  CLS_STAGE_EXPLAIN, /* their causes */
  CLS_STAGE_FIT,     /* index formulas */
  CLS_STAGE_MEASURE, /* the user's kernel untraced: its time, or its own wrong result */
  CLS_STAGE_PROFILE, /* the GPU model's figures */
  CLS_N_STAGES,
} ClsStage;

/* What has not been reached is NULL. */
typedef struct
{
  ClsEngine *engine;
  ClsRevision *revision;
  ClsStage stage; /* the one in hand */

  ClsCase *kase;
  ClsReport *report;
  char *outcome; /* a built-in operation's verification, residual and condition */

  double seconds;      /* of an untraced run; 0 until there has been one */
  GPtrArray *formulas; /* of ClsFormula, for the first launch of each kernel */
  GPtrArray *profiles; /* of ClsProfile, likewise */
} ClsResults;

ClsResults *cls_results_new (ClsEngine *engine, const ClsRevision *revision);
ClsResults *cls_results_copy (const ClsResults *self);
void cls_results_free (ClsResults *self);

/* Moves on to the next stage that has something to do. FALSE where none is left. */
gboolean cls_results_advance (ClsResults *self);

/* A ClsJobWork, on a ClsResults, that does the stage in hand. */
gboolean cls_results_work (gpointer data, const ClsJobContext *context, GError **error);

/* "Tracing", "Looking for the cause". */
const char *cls_stage_get_title (ClsStage stage);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsResults, cls_results_free)
