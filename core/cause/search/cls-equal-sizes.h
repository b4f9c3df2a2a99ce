/* An edit that writes M comes out right just as well where K belongs, if the two are equal by chance. */
#pragma once

#include "cls-trial.h"

/* @candidate came out right, with @after. Where its edits bring in a size that has equals, it is tried on
 * unequal sizes, and so is each of them in its place. Lends the candidate that holds there, and replaces
 * @after with its report. Failing that it returns @candidate, whose fix then says what no run could tell. */
const ClsCandidate *cls_inquiry_settle_sizes (ClsInquiry *self, ClsTrials *trials, ClsCandidate *candidate,
                                              ClsReport **after);
