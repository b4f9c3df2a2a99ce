/* Changes to a case that keep its parts' references to each other right. */
#pragma once

#include "case/cls-case.h"

/* The place of the source with that path, or of the expectation on that buffer; or -1. */
int cls_case_find_source (const ClsCase *self, const char *path);
int cls_case_find_expectation (const ClsCase *self, guint buffer);

void cls_case_remove_expectation (ClsCase *self, guint buffer);

/* Refuses where a launch or another buffer's expectation needs the buffer. */
gboolean cls_case_remove_buffer (ClsCase *self, guint buffer, GError **error);

/* Puts a copy, with a label of its own, right after the launch. */
void cls_case_duplicate_launch (ClsCase *self, guint launch);

/* Another shape in the same order. Padding is kept where the shape still fits in it. */
void cls_layout_reshape (ClsLayout *layout, gsize rows, gsize columns);
