/* Second passes over a finished run: the log of a focus, and counts. */
#pragma once

#include "cls-session.h"
#include "cls-trace.h"

ClsTrace *cls_replay_log (ClsSession *session, const ClsRun *run, const ClsFocus *focus, GError **error);
ClsCounts *cls_replay_count (ClsSession *session, const ClsRun *run, int launch, GError **error);
