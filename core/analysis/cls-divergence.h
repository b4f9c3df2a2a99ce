/* Which statements keep part of a group from a place in the kernel. Each returns NULL where there is none. */
#pragma once

#include "cls-subject.h"

/* The outermost statement around @statement whose condition rests on a work-item's own id. */
const ClsNode *cls_subject_find_divergent (const ClsSubject *subject, const ClsNode *statement);

/* An `if` in a block around @statement that has such a condition, and returns, breaks or continues. */
const ClsNode *cls_subject_find_early_exit (const ClsSubject *subject, const ClsNode *statement);

/* @statement, or where it lies in a helper, the statement of the kernel that calls it. */
const ClsNode *cls_subject_lift_to_kernel (const ClsSubject *subject, const ClsNode *statement);

/* Whether @node holds a return, a break or a continue. */
gboolean cls_node_leaves (const ClsNode *node);
