/* A captured buffer is only bytes. Its shape is guessed from the integers passed beside it, the launch's
 * sizes, where its data lies, and the strides that the kernel takes through it. */
#pragma once

#include "cls-launch-case.h"

/* Gathers, from all of the recording, the evidence that ClsBufferState keeps for shapes. */
void cls_inference_gather (ClsReview *review);

/* Sets the layout of each buffer that is marked as inferred. @run is NULL, or that of the launch's
 * session, which adds its results and strides to the evidence. Returns whether any layout changed. */
gboolean cls_infer_layouts (ClsReview *review, ClsLaunchCase *launch, const ClsRun *run);
