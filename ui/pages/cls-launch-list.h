/* What came of a capture: its launches, with the failing ones marked, and its findings. */
#pragma once

#include "capture/cls-capture.h"

#include <adwaita.h>

#define CLS_TYPE_LAUNCH_LIST (cls_launch_list_get_type ())
G_DECLARE_FINAL_TYPE (ClsLaunchList, cls_launch_list, CLS, LAUNCH_LIST, AdwBin)

/* @output is what the program printed, or NULL. */
void cls_launch_list_show (ClsLaunchList *self, const ClsCapture *capture, const char *output);
