/* Shows where the first busy one of some jobs stands, and hides itself while none is. */
#pragma once

#include "cls-job.h"

#include <adwaita.h>

#define CLS_TYPE_PROGRESS_STRIP (cls_progress_strip_get_type ())
G_DECLARE_FINAL_TYPE (ClsProgressStrip, cls_progress_strip, CLS, PROGRESS_STRIP, GtkBox)

void cls_progress_strip_watch (ClsProgressStrip *self, ClsJob *job);
