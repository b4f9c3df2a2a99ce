/* The layer's notes on the program's objects, by handle. A note outlives its object until the driver uses
 * the handle again, which bounds their number and spares following every release. */
#include "cls-layer-private.h"

#include <pthread.h>
#include <search.h>

typedef struct
{
  ClsObjectKind kind;
  uintmax_t key;
  void *block;
} Entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;

static int
compare_entries (const void *left, const void *right)
{
  const Entry *a = left, *b = right;

  if (a->kind != b->kind)
    return a->kind < b->kind ? -1 : 1;
  return (a->key > b->key) - (a->key < b->key);
}

static Entry *
find_entry (ClsObjectKind kind, uintmax_t key)
{
  Entry **found = tfind (&(Entry){ kind, key, NULL }, &tree, compare_entries);

  return found != NULL ? *found : NULL;
}

static Entry *
add_entry (ClsObjectKind kind, uintmax_t key)
{
  Entry *entry = malloc (sizeof *entry);

  if (entry == NULL)
    return NULL;
  *entry = (Entry){ kind, key, NULL };
  if (tsearch (entry, &tree, compare_entries) != NULL)
    return entry;
  free (entry);
  return NULL;
}

static void *
provide_block (ClsObjectKind kind, uintmax_t key, size_t size, bool replace)
{
  void *block = NULL;

  pthread_mutex_lock (&lock);
  Entry *entry = find_entry (kind, key);
  if (entry == NULL)
    entry = add_entry (kind, key);
  if (entry != NULL && (replace || entry->block == NULL))
    {
      free (entry->block);
      entry->block = calloc (1, size);
    }
  if (entry != NULL)
    block = entry->block;
  pthread_mutex_unlock (&lock);
  return block;
}

void *
cls_object_make (ClsObjectKind kind, uintmax_t key, size_t size)
{
  return provide_block (kind, key, size, true);
}

void *
cls_object_ensure (ClsObjectKind kind, uintmax_t key, size_t size)
{
  return provide_block (kind, key, size, false);
}

void *
cls_object_find (ClsObjectKind kind, uintmax_t key)
{
  pthread_mutex_lock (&lock);
  const Entry *entry = find_entry (kind, key);
  void *block = entry != NULL ? entry->block : NULL;
  pthread_mutex_unlock (&lock);
  return block;
}

ClsLayerBuffer *
cls_find_buffer (cl_mem handle)
{
  ClsLayerBuffer *buffer = handle != NULL ? cls_object_find (CLS_OBJECT_BUFFER, CLS_ID (handle)) : NULL;

  return buffer != NULL && buffer->references > 0 ? buffer : NULL;
}
