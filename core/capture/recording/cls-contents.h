/* What a program's buffer, with all its sub-buffers, holds at one point of the recording. Snapshots and
 * replays make bytes known, and writes that cannot be replayed make them unknown. Bytes that nothing has set
 * are zero. */
#pragma once

#include <glib.h>

typedef struct
{
  gsize size;
  guint8 *bytes;   /* NULL while all are zero */
  GArray *unknown; /* a byte set */
  guint64 version; /* counts the changes of known bytes */
} ClsContents;

void cls_contents_init (ClsContents *self, gsize size);
void cls_contents_clear (ClsContents *self);

/* Gives the memory back, for a buffer that is not used again. */
void cls_contents_drop (ClsContents *self);

void cls_contents_forget (ClsContents *self, gsize start, gsize end);
gboolean cls_contents_are_known (const ClsContents *self, gsize start, gsize end);

/* @data is NULL for zeros. What finds no memory stays unknown. */
void cls_contents_set (ClsContents *self, gsize start, gsize end, const void *data);
void cls_contents_copy (ClsContents *self, gsize start, const ClsContents *from, gsize from_start,
                        gsize size);
GBytes *cls_contents_dup_bytes (const ClsContents *self, gsize start, gsize end, GError **error);
