/* The families of causes. Each function looks at one launch and proposes what the evidence suggests;
 * each is a row of the table in cls-inquiry.c. Under each file's name stands also what it lends the others.
 */
#pragma once

#include "cls-inquiry.h"

typedef void ClsFamily (ClsInquiry *inquiry, const ClsSubject *subject);

/* cls-argument-causes.c */
ClsFamily cls_propose_argument_order;

/* Whether @argument is of the kind that @parameter takes: a buffer, local memory or a value. */
gboolean cls_argument_suits (const ClsArgument *argument, const ClsParameter *parameter);

/* cls-type-causes.c, cls-value-causes.c, cls-space-causes.c */
ClsFamily cls_propose_argument_types, cls_propose_access_flags, cls_propose_argument_values,
    cls_propose_qualifiers, cls_propose_shared_or_private;

/* cls-launch-causes.c */
ClsFamily cls_propose_launch_dimensions, cls_propose_swapped_launch, cls_propose_larger_launch;

/* Gives the subject's launch these sizes, and so too every launch that repeats it. @global is rounded up
 * to whole groups, and local arguments keep their share for each work-item. */
void cls_candidate_resize_launch (ClsCandidate *self, ClsRange global, ClsRange local);

/* "16x16 in groups of 4x4" */
char *cls_launch_describe_sizes (const ClsLaunch *launch);

/* cls-group-causes.c, cls-room-causes.c, cls-guard-causes.c */
ClsFamily cls_propose_valid_groups, cls_propose_assumed_groups, cls_propose_allocations,
    cls_propose_more_room, cls_propose_guards;

/* cls-layout-causes.c */
ClsFamily cls_propose_orders, cls_propose_strides;

/* PADDING_IGNORED where @used and @needed are a buffer's logical and stored width, else WRONG_STRIDE. */
ClsCause cls_subject_judge_stride (const ClsSubject *subject, gint64 used, gint64 needed);

/* Whether the operand @span is a factor, a divisor, or the step of a pointer. */
gboolean cls_span_is_stride (const ClsOutline *outline, ClsSpan span);
gboolean cls_span_is_divisor (const ClsOutline *outline, ClsSpan span);

/* cls-exchange-causes.c, cls-id-causes.c, cls-size-causes.c, cls-bound-causes.c */
ClsFamily cls_propose_exchanges, cls_propose_ids, cls_propose_sizes, cls_propose_bounds;

/* cls-slip.c */

/* Proposes to write @text for the integer expression @span. */
ClsCandidate *cls_propose_slip (ClsInquiry *inquiry, const ClsSubject *subject, ClsCause cause, ClsSpan span,
                                const char *text);

/* Proposes to exchange two operands, if each can be seen from the other's place. */
void cls_propose_swap (ClsInquiry *inquiry, const ClsSubject *subject, ClsCause cause, ClsSpan first,
                       ClsSpan second);

/* What a slip does, such that slips of one kind give the same text; NULL for one that has no twins. */
typedef char *ClsPatternFunc (const ClsCandidate *slip);

/* Whoever errs in x does so in y too. Proposes each slip from place @first on together with those like it
 * nearby. */
void cls_propose_twins (ClsInquiry *inquiry, const ClsSubject *subject, guint first,
                        ClsPatternFunc *dup_pattern);

/* Whether @token is read as a value, in a place where the compiler needs no constant. */
gboolean cls_subject_may_switch (const ClsSubject *subject, int token);

/* Whether @token is one of @calls in such a place, and with which @dimension. */
gboolean cls_subject_read_call (const ClsSubject *subject, int token, const char *calls, gint64 *dimension);
ClsVariableKind cls_token_get_id_kind (const ClsOutline *outline, int call);

/* Whether @variable is an integer that is neither loaded, nor the same everywhere and always. */
gboolean cls_subject_is_index (const ClsSubject *subject, const ClsVariable *variable);

/* cls-barrier-causes.c */
ClsFamily cls_propose_barriers;

/* cls-divergence-causes.c */
ClsFamily cls_propose_uniform_barriers;

/* The outermost statement around @statement that only part of a group may enter, or NULL. */
const ClsStatement *cls_subject_find_divergent (const ClsSubject *subject, const ClsStatement *statement);

/* An `if` before @barrier whose body leaves, for part of the group; or NULL. */
const ClsStatement *cls_subject_find_early_exit (const ClsSubject *subject, const ClsStatement *barrier);

/* @statement, or where it lies in a helper, the kernel's call of that helper. */
const ClsStatement *cls_subject_lift_to_kernel (const ClsSubject *subject, const ClsStatement *statement);

/* cls-cross-group-causes.c */
ClsFamily cls_propose_cross_group;

/* Whether one side of @race has to wait for the other; whether they may be in different groups. */
gboolean cls_race_needs_ordering (const ClsSubject *subject, const ClsFinding *race);
gboolean cls_race_crosses_groups (const ClsSubject *subject, const ClsFinding *race);

/* cls-update-causes.c */
ClsFamily cls_propose_atomics;

/* Whether the two sides of @race each change one cell from its own old value, or both only write it. */
gboolean cls_race_is_update (const ClsSubject *subject, const ClsOffence *race);
gboolean cls_race_involves_copy (const ClsSubject *subject, const ClsOffence *race);

/* cls-start-causes.c, cls-precision-causes.c, cls-pivot-causes.c */
ClsFamily cls_propose_initialization, cls_propose_starting_values, cls_propose_precision,
    cls_propose_wider_indexes, cls_propose_pivots;
