/* How the run on view came out, in a line: errors, verification and time, or that it is out of date. */
#pragma once

#include "cls-runner.h"

#include <gtk/gtk.h>

#define CLS_TYPE_VERDICT_LINE (cls_verdict_line_get_type ())
G_DECLARE_FINAL_TYPE (ClsVerdictLine, cls_verdict_line, CLS, VERDICT_LINE, GtkBox)

void cls_verdict_line_attach (ClsVerdictLine *self, ClsRunner *runner);
