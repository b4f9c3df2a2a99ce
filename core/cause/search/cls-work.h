/* The easiest way to end a finding is to do less. These compare the work of a run with that of the run after
 * a candidate's change. */
#pragma once

#include "cls-inquiry.h"

/* Whether the change has switched off an access, or made two in one line the same. */
gboolean cls_inquiry_loses_access (ClsInquiry *self, const ClsCandidate *candidate, const ClsReport *after);

/* Whether a change whose run had no faults can be believed. */
gboolean cls_inquiry_does_the_work (ClsInquiry *self, const ClsCandidate *candidate, const ClsReport *after);

/* Whether a reference vouches for all that the change did. */
gboolean cls_inquiry_is_proven (const ClsInquiry *self, const ClsReport *after);

/* Whether the change left every lawful value as it was. */
gboolean cls_inquiry_keeps_values (ClsInquiry *self, const ClsCandidate *candidate, const ClsReport *after);
