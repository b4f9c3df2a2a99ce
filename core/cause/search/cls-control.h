/* Control dependence: which expressions decide whether, or how often, a barrier is reached. A mutant that
 * makes one of them differ within a group cannot be a fix. It would also make the tracer mask the barriers,
 * which is slow to build. */
#pragma once

#include "cls-mutant.h"

/* The set of the ClsNode and ClsVariable on which the subject's barriers depend. */
GHashTable *cls_subject_dup_barrier_controls (const ClsSubject *subject);

gboolean cls_mutant_splits_group (const ClsCandidate *mutant, GHashTable *controls);
