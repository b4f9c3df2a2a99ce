/* How the run on view came out, in a line: errors, verification and time, or that it is out of date. */
#pragma once

#include "document/cls-runner.h"

#include <gtk/gtk.h>

#define CLS_TYPE_VERDICT (cls_verdict_get_type ())
G_DECLARE_FINAL_TYPE (ClsVerdict, cls_verdict, CLS, VERDICT, GtkBox)

void cls_verdict_attach (ClsVerdict *self, ClsRunner *runner);
