/* What the user says of a captured program: its buffers' layouts, and what its results should be. */
#pragma once

#include "cls-launch-case.h"

typedef struct ClsWishes ClsWishes;

/* Reads the texts in @options. */
ClsWishes *cls_wishes_new (const ClsCaptureOptions *options, GError **error);
void cls_wishes_free (ClsWishes *self);

/* Ties each expectation to the last launch that can write its buffer. Fails for a name that no kernel has. */
gboolean cls_wishes_bind (ClsWishes *self, ClsReview *review, GError **error);

gboolean cls_wishes_concern (const ClsWishes *self, const ClsRecordedLaunch *launch);

/* A layout goes to each buffer of its name, which is then no longer inferred. */
void cls_wishes_apply_layouts (ClsWishes *self, ClsLaunchCase *launch);

/* Adds the launch's expectations, turning inferred shapes where that makes them fit. */
gboolean cls_wishes_apply_expectations (ClsWishes *self, ClsReview *review, ClsLaunchCase *launch,
                                        GError **error);

/* The case with its operands as this launch sees them, or NULL where they are so already. */
ClsCase *cls_wishes_use_own_operands (const ClsLaunchCase *launch);

/* Warns of each wish that no launch could honour. */
void cls_wishes_report_unmet (const ClsWishes *self, ClsReview *review);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsWishes, cls_wishes_free)
