/* Many small edits in one build.
 *
 * A build costs a second and a run a few milliseconds, so every expression that some candidate would
 * replace becomes a choice: `(choice == 7 ? other : original)`. The launch's offset in its
 * third dimension picks the candidate, since helpers and macros can read it without a new parameter. */
#pragma once

#include "cls-inquiry.h"

typedef struct ClsSwitchboard ClsSwitchboard;

/* The far slips have a board of their own, which most searches never build. This numbers the boards. */
guint cls_candidate_get_board (const ClsCandidate *candidate);

/* Wires up the inquiry's switchable candidates that belong on the same board as @first. */
ClsSwitchboard *cls_switchboard_new (const ClsInquiry *inquiry, const ClsCandidate *first);
void cls_switchboard_free (ClsSwitchboard *self);

/* A case that behaves as @candidate's would, or NULL where it is not on the board. */
ClsCase *cls_switchboard_dup_case (const ClsSwitchboard *self, const ClsCandidate *candidate);
