/* The findings of the run on view, grouped under their mistakes. Choosing one selects it. */
#pragma once

#include "cls-runner.h"

#include <adwaita.h>

#define CLS_TYPE_FINDINGS (cls_findings_get_type ())
G_DECLARE_FINAL_TYPE (ClsFindings, cls_findings, CLS, FINDINGS, AdwBin)

void cls_findings_attach (ClsFindings *self, ClsRunner *runner);

/* Selects the finding after the selected one, or before it for a @direction of -1. */
void cls_findings_step (ClsFindings *self, int direction);
