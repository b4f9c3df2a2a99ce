/* What came of a capture: its launches, with the failing ones marked, and its findings. */
#pragma once

#include "cls-capture.h"

#include <adwaita.h>

#define CLS_TYPE_LAUNCH_PANEL (cls_launch_panel_get_type ())
G_DECLARE_FINAL_TYPE (ClsLaunchPanel, cls_launch_panel, CLS, LAUNCH_PANEL, AdwBin)

/* @output is what the program printed, or NULL. */
void cls_launch_panel_show (ClsLaunchPanel *self, const ClsCapture *capture, const char *output);
