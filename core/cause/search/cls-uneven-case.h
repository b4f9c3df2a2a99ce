/* In a square case, one size does for another. This tries a case on other data, in which the sides that were
 * equal by chance differ. */
#pragma once

#include "cls-trial.h"

/* The ways to stretch the sides of length @side in the case of @report, which came out right. They differ in
 * which argument goes with which side, since only a run can tell. Gives ClsCase; none where the expectation
 * does not say which sides belong together. */
GPtrArray *cls_inquiry_dup_uneven_cases (const ClsInquiry *self, const ClsReport *report, gsize side);
