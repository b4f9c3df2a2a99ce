/* A set of a buffer's bytes: a GArray of ClsByteRange, ascending, no two of which touch. */
#pragma once

#include "cls-case.h"

GArray *cls_byte_set_new (void);
void cls_byte_set_add (GArray *self, gsize start, gsize end);

void cls_byte_set_remove (GArray *self, gsize start, gsize end);

/* Adds the bytes of @other, moved up by @offset. */
void cls_byte_set_add_all (GArray *self, const GArray *other, gsize offset);

/* The part from @start to @end, counted from @start. */
GArray *cls_byte_set_slice (const GArray *self, gsize start, gsize end);

/* How many of the bytes from @start to @end it holds. */
gsize cls_byte_set_count (const GArray *self, gsize start, gsize end);
