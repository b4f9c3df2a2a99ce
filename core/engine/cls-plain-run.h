/* Runs prepared launches as they are, back to back, and times them. */
#pragma once

#include "cls-prepare.h"

gboolean cls_plain_run (ClsContext *context, ClsRun *run, guint n_launches, const ClsRunOptions *options,
                        GError **error);
