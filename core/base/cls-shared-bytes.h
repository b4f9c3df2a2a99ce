/* A cache of large buffers by key, which keeps a buffer only while someone holds a reference to it. */
#pragma once

#include "cls-error.h"

/* @memory is zeroed. */
typedef void (*ClsBytesFiller) (gpointer memory, gconstpointer user_data);

/* The @size bytes that @key stands for. @fill makes them unless they are in the cache, and other threads that
 * ask for the same key wait for it. Fails only where there is no memory. */
GBytes *cls_shared_bytes_new (const char *key, gsize size, ClsBytesFiller fill, gconstpointer user_data,
                              GError **error);
