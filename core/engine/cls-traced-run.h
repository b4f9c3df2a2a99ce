/* The first pass over a case, which checks it. A launch that only tracing keeps from ending runs untraced. */
#pragma once

#include "cls-prepare.h"

gboolean cls_traced_run (ClsContext *context, ClsRun *run, guint n_launches, const ClsRunOptions *options,
                         GError **error);
