/* Allocations whose size the input decides. They fail with a message where g_malloc() would abort. */
#pragma once

#include "base/cls-error.h"

/* Zeroed memory for g_free(), never NULL on success. */
gpointer cls_allocate (gsize count, gsize size, GError **error);

/* Resizes *@memory, which stays as it was on failure. New bytes are not zeroed. */
gboolean cls_reallocate (gpointer *memory, gsize count, gsize size, GError **error);
