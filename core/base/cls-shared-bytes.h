/* Large contents that a key describes in full, made once for all who hold them at the same time. Nothing is
 * kept after the last holder lets go. */
#pragma once

#include "cls-error.h"

/* @memory is zeroed. */
typedef void (*ClsBytesFiller) (gpointer memory, gconstpointer user_data);

/* The @size bytes that @key stands for. @fill is called unless they are alive already; a thread that asks
 * meanwhile waits for it. Fails only where there is no memory. */
GBytes *cls_shared_bytes_new (const char *key, gsize size, ClsBytesFiller fill, gconstpointer user_data,
                              GError **error);
