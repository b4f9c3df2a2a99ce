/* The families of causes. Each function looks at one launch and proposes what the evidence suggests;
 * each is a row of the table in cls-inquiry.c. */
#pragma once

#include "cause/cls-inquiry.h"

typedef void ClsFamily (ClsInquiry *inquiry, const ClsSubject *subject);

/* cls-argument-causes.c */
ClsFamily cls_propose_argument_order, cls_propose_argument_types, cls_propose_access_flags,
    cls_propose_argument_values;

/* cls-space-causes.c */
ClsFamily cls_propose_qualifiers, cls_propose_shared_or_private;

/* cls-launch-causes.c */
ClsFamily cls_propose_launch_dimensions, cls_propose_swapped_launch, cls_propose_larger_launch;

/* cls-group-causes.c */
ClsFamily cls_propose_valid_groups, cls_propose_assumed_groups;

/* cls-room-causes.c */
ClsFamily cls_propose_allocations, cls_propose_more_room;

/* cls-layout-causes.c */
ClsFamily cls_propose_orders, cls_propose_strides;

/* cls-guard-causes.c */
ClsFamily cls_propose_guards;

/* cls-id-causes.c, cls-bound-causes.c, cls-size-causes.c */
ClsFamily cls_propose_ids, cls_propose_bounds, cls_propose_sizes;

/* cls-barrier-causes.c, cls-update-causes.c */
ClsFamily cls_propose_barriers, cls_propose_uniform_barriers, cls_propose_cross_group, cls_propose_atomics;

/* cls-start-causes.c */
ClsFamily cls_propose_initialization, cls_propose_starting_values;

/* cls-number-causes.c */
ClsFamily cls_propose_precision, cls_propose_wider_indexes, cls_propose_pivots;

/* Gives the subject's launch these sizes, and so too every launch that repeats it. @global is rounded up
 * to whole groups, and local arguments keep their share for each work-item. */
void cls_candidate_resize_launch (ClsCandidate *self, ClsRange global, ClsRange local);

/* "16x16 in groups of 4x4" */
char *cls_launch_describe_sizes (const ClsLaunch *launch);

/* Whether the two sides of @race each change one cell from its own old value, or both only write it. */
gboolean cls_race_is_update (const ClsSubject *subject, const ClsOffence *race);

/* Whether @a and @b are the rows and columns of one of the subject's buffers, either way round. */
gboolean cls_subject_has_shape (const ClsSubject *subject, gint64 a, gint64 b);

/* PADDING_IGNORED where @used and @needed are a buffer's logical and stored width, else WRONG_STRIDE. */
ClsCause cls_subject_judge_stride (const ClsSubject *subject, gint64 used, gint64 needed);

/* Whether the operand @span is a factor, a divisor, or the step of a pointer. */
gboolean cls_span_is_stride (const ClsOutline *outline, ClsSpan span);

/* Proposes to write @text for the integer expression @span. */
ClsCandidate *cls_propose_slip (ClsInquiry *inquiry, const ClsSubject *subject, ClsCause cause, ClsSpan span,
                                const char *text);

/* Whether @token is read as a value, in a place where the compiler needs no constant. */
gboolean cls_subject_may_switch (const ClsSubject *subject, int token);
