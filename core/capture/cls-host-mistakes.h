/* What the host program did wrong, as findings of the review. */
#pragma once

#include "cls-launch-case.h"

/* A build that failed gets an entry with a case, so that its source can be opened. */
gboolean cls_report_build_failure (ClsReview *review, const ClsEvent *event, GError **error);

/* Any other failed call. Wait until the launches are checked, which give buffers their names. */
void cls_report_failure (ClsReview *review, const ClsEvent *event);

/* Whether the launch can be replayed. @kernel is its source's. */
gboolean cls_launch_has_sound_arguments (const ClsRecordedLaunch *launch, const ClsKernel *kernel);

/* Arguments that were never set, or whose buffers are gone. */
void cls_report_arguments (ClsReview *review, const ClsRecordedLaunch *launch, int entry);

/* A launch by clEnqueueTask of a kernel that was written for many work-items. @run is its replay. */
void cls_report_task (ClsReview *review, const ClsLaunchCase *launch, const ClsRun *run, int entry);

/* The ClsHostMistake that could explain what the check of @launch finds. */
GArray *cls_list_host_mistakes (const ClsReview *review, const ClsLaunchCase *launch);
