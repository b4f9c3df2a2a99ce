#include "cls-contents.h"

#include "cls-byte-set.h"
#include "cls-memory.h"

void
cls_contents_init (ClsContents *self, gsize size)
{
  *self = (ClsContents){ .size = size, .unknown = cls_byte_set_new () };
}

void
cls_contents_clear (ClsContents *self)
{
  g_free (self->bytes);
  g_array_unref (self->unknown);
}

void
cls_contents_drop (ClsContents *self)
{
  g_clear_pointer (&self->bytes, g_free);
  cls_contents_forget (self, 0, self->size);
}

void
cls_contents_forget (ClsContents *self, gsize start, gsize end)
{
  cls_byte_set_add (self->unknown, start, end);
}

gboolean
cls_contents_are_known (const ClsContents *self, gsize start, gsize end)
{
  return cls_byte_set_count (self->unknown, start, end) == 0;
}

void
cls_contents_set (ClsContents *self, gsize start, gsize end, const void *data)
{
  g_return_if_fail (start <= end && end <= self->size);

  if (self->bytes == NULL)
    self->bytes = cls_allocate (self->size, 1, NULL);
  if (self->bytes == NULL)
    {
      cls_contents_forget (self, start, end);
      return;
    }
  if (data == NULL)
    {
      memset (self->bytes + start, 0, end - start);
      self->version++;
    }
  else if (memcmp (self->bytes + start, data, end - start) != 0)
    {
      memmove (self->bytes + start, data, end - start);
      self->version++;
    }
  cls_byte_set_remove (self->unknown, start, end);
}

void
cls_contents_copy (ClsContents *self, gsize start, const ClsContents *from, gsize from_start, gsize size)
{
  if (cls_contents_are_known (from, from_start, from_start + size))
    cls_contents_set (self, start, start + size, from->bytes != NULL ? from->bytes + from_start : NULL);
  else
    cls_contents_forget (self, start, start + size);
}

GBytes *
cls_contents_dup_bytes (const ClsContents *self, gsize start, gsize end, GError **error)
{
  guint8 *bytes = cls_allocate (end - start, 1, error);

  if (bytes == NULL)
    return NULL;
  if (self->bytes != NULL)
    memcpy (bytes, self->bytes + start, end - start);
  return g_bytes_new_take (bytes, end - start);
}
