#include "cls-memory.h"

#include <sys/mman.h>

#define HUGE_PAGE ((gsize) 2 << 20)

/* With small pages, the page faults of a large matrix take longer than filling it does. */
static gpointer
favour_huge_pages (char *memory, gsize size)
{
  gsize lead = -(guintptr) memory % HUGE_PAGE;

  if (memory != NULL && size >= lead + HUGE_PAGE)
    madvise (memory + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
  return memory;
}

double *
cls_new_doubles (gsize count)
{
  return favour_huge_pages (g_malloc_n (count, sizeof (double)), count * sizeof (double));
}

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
  return favour_huge_pages (memory, count * size);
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
