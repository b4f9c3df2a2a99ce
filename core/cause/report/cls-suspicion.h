/* Without an expectation, some mistakes break no rule: a kernel reads padding for data, or leaves most of
 * its result unwritten. The trace can still give them away. */
#pragma once

#include "cls-inquiry.h"

/* Whether @report has no fault, and yet something that is worth a look. It runs nothing. */
gboolean cls_report_is_suspicious (const ClsReport *report);

/* Raises to errors the notes on padding that the index formulas prove to be a mistake. */
void cls_inquiry_raise_padding (ClsInquiry *self);

/* Adds a finding where the result is partly unwritten, and another launch writes all of it. */
void cls_inquiry_question_launch (ClsInquiry *self);

/* Says of each note on a rounded sum that it is no bug, and what would lessen it. */
void cls_report_explain_rounding (ClsReport *report);
