/* Allocations whose size the input decides. They fail with a message where g_malloc() would abort. */
#pragma once

#include "cls-error.h"

/* Zeroed memory for g_free(), never NULL on success. */
gpointer cls_allocate (gsize count, gsize size, GError **error);

/* Resizes *@memory, which stays as it was on failure. New bytes are not zeroed. */
gboolean cls_reallocate (gpointer *memory, gsize count, gsize size, GError **error);

/* Like g_new(), which aborts: for scratch in proportion to a matrix that is already in memory. */
double *cls_new_doubles (gsize count);
