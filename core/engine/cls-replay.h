/* Second passes over a finished run: the log of a focus, and counts. */
#pragma once

#include "cls-context.h"
#include "cls-trace.h"

ClsTrace *cls_replay_log (ClsContext *context, const ClsRun *run, const ClsFocus *focus, GError **error);
ClsCounts *cls_replay_count (ClsContext *context, const ClsRun *run, int launch, GError **error);
