/* What the user says of a captured program: its buffers' layouts, and what its results should be. */
#pragma once

#include "cls-launch-case.h"

typedef struct ClsAnnotations ClsAnnotations;

/* Reads the texts in @options. */
ClsAnnotations *cls_annotations_new (const ClsCaptureOptions *options, GError **error);
void cls_annotations_free (ClsAnnotations *self);

/* Ties each expectation to the last launch that can write its buffer. Fails for a name that no kernel has. */
gboolean cls_annotations_bind (ClsAnnotations *self, ClsReview *review, GError **error);

gboolean cls_annotations_concern (const ClsAnnotations *self, const ClsRecordedLaunch *launch);

/* A layout goes to each buffer of its name, which is then no longer inferred. */
void cls_annotations_apply_layouts (ClsAnnotations *self, ClsLaunchCase *launch);

/* Adds the launch's expectations, turning inferred shapes where that makes them fit. */
gboolean cls_annotations_apply_expectations (ClsAnnotations *self, ClsReview *review, ClsLaunchCase *launch,
                                             GError **error);

/* The case with its operands as this launch sees them, or NULL where they are so already. */
ClsCase *cls_annotations_use_own_operands (const ClsLaunchCase *launch);

/* Warns of each annotation that no launch could honour. */
void cls_annotations_report_unmet (const ClsAnnotations *self, ClsReview *review);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsAnnotations, cls_annotations_free)
