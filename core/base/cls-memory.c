#include "base/cls-memory.h"

static gboolean
refuse (gsize count, gsize size, GError **error)
{
  gsize bytes = 0;
  g_autofree char *amount = g_format_size (g_size_checked_mul (&bytes, count, size) ? bytes : G_MAXSIZE);

  return cls_fail (error, CLS_ERROR_LIMIT, "there is not enough memory for %s", amount);
}

gpointer
cls_allocate (gsize count, gsize size, GError **error)
{
  gpointer memory = g_try_malloc0_n (MAX (count, 1), MAX (size, 1));

  if (memory == NULL)
    refuse (count, size, error);
  return memory;
}

gboolean
cls_reallocate (gpointer *memory, gsize count, gsize size, GError **error)
{
  gpointer moved = g_try_realloc_n (*memory, MAX (count, 1), MAX (size, 1));

  if (moved == NULL)
    return refuse (count, size, error);
  *memory = moved;
  return TRUE;
}
