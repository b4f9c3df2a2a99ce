/* The first pass over a case, which checks it, and the second passes that some of its offences call for. */
#pragma once

#include "device/cls-prepare.h"

gboolean cls_traced_run (ClsSession *session, ClsRun *run, guint n_launches, const ClsRunOptions *options,
                         GError **error);
