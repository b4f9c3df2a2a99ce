/* Candidates for accesses whose index formula steps from row to row by another length than the layout's. */
#pragma once

#include "cls-inquiry.h"

/* Whether a step of @used, where one of @needed is right, is a buffer's width without its padding. */
gboolean cls_subject_is_unpadded_width (const ClsSubject *subject, gint64 used, gint64 needed);

/* Whether @value is the step from row to row in one of the subject's matrices. */
gboolean cls_subject_has_stride (const ClsSubject *subject, gint64 value);

/* The first formula with the wrong stride, or NULL. */
const ClsFormula *cls_inquiry_find_wrong_stride (ClsInquiry *self, const ClsSubject *subject);

/* The layout of what @formula accesses, and whether its stride is that layout's width without the padding. */
ClsLayout cls_formula_get_layout (const ClsFormula *formula, const ClsSubject *subject);
gboolean cls_formula_ignores_padding (const ClsFormula *formula, const ClsSubject *subject);

/* Proposes a candidate, with no change yet, whose reason is the first wrong stride. It needs no run where a
 * buffer with a wrong stride has a fault. A guessed layout counts only with @trusts_guesses. */
ClsCandidate *cls_propose_for_strides (ClsInquiry *inquiry, const ClsSubject *subject, const ClsRule *rule,
                                       ClsRank rank, gboolean trusts_guesses);

/* Replaces the words that give each such access its stride. */
void cls_candidate_mend_strides (ClsCandidate *self, ClsInquiry *inquiry);
