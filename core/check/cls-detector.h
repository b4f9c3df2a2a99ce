/* A detector reads a report's run and comparisons, and adds findings. They are rows of a table in
 * cls-check.c, which afterwards merges, silences and sorts what they found. */
#pragma once

#include "cls-report.h"

typedef void ClsDetector (ClsReport *report);

ClsDetector cls_detect_failed_launches;
ClsDetector cls_detect_offences;
ClsDetector cls_detect_wrong_results;
ClsDetector cls_detect_mismatches; /* asks whether the ones above found an error */
ClsDetector cls_detect_gaps;

/* Whether there are expectations and all are met; whether any is known not to be. */
gboolean cls_report_is_right (const ClsReport *report);
gboolean cls_report_is_wrong (const ClsReport *report);

/* Whether a comment on or above @finding's line, or its other line, says that it is meant. */
gboolean cls_finding_is_silenced (const ClsFinding *finding, const ClsRun *run);
