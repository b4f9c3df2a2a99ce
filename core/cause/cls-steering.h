/* Which tokens decide whether, or how often, a barrier is reached. An edit that makes one of them differ
 * within a group cannot be a fix, and would make the tracer mask the kernel's barriers, which is slow to
 * build. */
#pragma once

#include "cls-candidate.h"

typedef struct ClsSteering ClsSteering;

ClsSteering *cls_steering_new (const ClsSubject *subject);
void cls_steering_free (ClsSteering *self);

/* @candidate edits the same source as the subject. */
gboolean cls_steering_is_upset_by (const ClsSteering *self, const ClsCandidate *candidate);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsSteering, cls_steering_free)
