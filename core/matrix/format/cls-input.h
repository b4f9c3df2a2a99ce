/* A window that slides over a file, so that reading takes little more memory than the matrix does.
 *
 * An input that fails just seems to end. Whoever reads it asks cls_input_check() afterwards. */
#pragma once

#include "cls-text.h"

typedef struct ClsInput ClsInput;

/* Each borrows what it reads from. */
ClsInput *cls_input_new_for_descriptor (int descriptor, GCancellable *cancellable);
ClsInput *cls_input_new_for_span (ClsSlice data, GCancellable *cancellable);

/* These read the rest of @source. */
ClsInput *cls_input_new_inflated (ClsInput *source, GZlibCompressorFormat format);
ClsInput *cls_input_new_decoded (ClsInput *source, const char *charset);

void cls_input_free (ClsInput *self);

/* Replaces any error in @error with the input's own, since that was the cause. */
gboolean cls_input_check (const ClsInput *self, GError **error);

/* Lends what comes next, until the next call: at least @wanted bytes, if there are that many. */
ClsSlice cls_input_peek (ClsInput *self, gsize wanted);
void cls_input_skip (ClsInput *self, gsize count);

/* Lends the next line, without its \n, \r\n or \r. FALSE at the end. */
gboolean cls_input_read_line (ClsInput *self, ClsSlice *line);

/* The number of the line last read, from 1. */
gsize cls_input_get_line (const ClsInput *self);

/* To look ahead: all that is read after the mark is kept, until the input is rewound to it. */
void cls_input_mark (ClsInput *self);
void cls_input_rewind (ClsInput *self);

/* Whether enough has been read since the mark to judge the whole by. */
gboolean cls_input_has_sample (const ClsInput *self, gsize n_rows);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsInput, cls_input_free)
