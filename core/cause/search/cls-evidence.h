/* Weighs the causes that rest on evidence alone, where no change came out right. */
#pragma once

#include "cls-inquiry.h"

/* The lowest wins: a wrong index brings races and unset cells with it, and not the other way round. */
guint cls_candidate_get_precedence (const ClsCandidate *candidate);

/* Whether @candidate's cause can bring about all that was seen. If not, its own findings are more likely the
 * side effects of a wrong index. */
gboolean cls_inquiry_is_accounted_for (const ClsInquiry *inquiry, const ClsCandidate *candidate);
