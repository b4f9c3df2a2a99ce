/* What the views, and only they, ask of an inspection.
 *
 * Signals:
 *   fetched  counts, a profile, strides or the stray accesses have arrived
 *   failed (const char *text)  one of them, or a launch step, could not be had */
#pragma once

#include "cls-answer.h"

/* The case is NULL where nothing is shown. Borrowed until the next signal. */
ClsLayerSource cls_inspection_get_source (ClsInspection *self);
ClsEngine *cls_inspection_get_engine (ClsInspection *self);

/* Adds to @source what the layer needs. FALSE where that must be fetched first, which this sets going. */
gboolean cls_inspection_provide (ClsInspection *self, guint buffer, ClsLayerKind kind,
                                 ClsLayerSource *source);

/* After that gave FALSE: whether the fetch is under way, rather than failed. */
gboolean cls_inspection_is_fetching_layer (ClsInspection *self, ClsLayerKind kind);

/* These lend, or give NULL. */
const ClsAnswer *cls_inspection_get_answer (ClsInspection *self);
const ClsMarks *cls_inspection_get_faults (ClsInspection *self, guint buffer);

/* The stride that the kernel used in @buffer, where it is not the buffer's own; else 0. */
gsize cls_inspection_get_wrong_stride (ClsInspection *self, guint buffer, const char **sentence);

/* The launch on view: the one stepped to, else the selection's, else the first. */
guint cls_inspection_get_launch (ClsInspection *self);

/* Makes a line the current one of those lit, and leaves the selection as it is. */
void cls_inspection_point_at (ClsInspection *self, const ClsLocation *location);

/* Answers again with the cell's history, which for a slow run is not fetched unasked. */
void cls_inspection_fetch_history (ClsInspection *self);
