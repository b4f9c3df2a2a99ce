/* A captured buffer takes its element type from the kernel, but the host may have filled it with another:
 * NumPy's doubles for a kernel's floats. That shows where two things agree: what the bytes look like, and
 * exactly how many elements the kernel reads. */
#pragma once

#include "cls-launch-case.h"

/* Gives such buffers the host's type, so that a new check reports the mismatch. Returns whether there were
 * any. */
gboolean cls_infer_host_types (ClsReview *review, ClsLaunchCase *launch, const ClsRun *run);
