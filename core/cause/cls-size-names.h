/* Chooses the name for a size. Where several have the same value, the one that the kernel uses for the same
 * index elsewhere is meant: in `k < K` and in `row * K + k`, K measures k.
 *
 * An @index is OpenCL C that names the variables which the size has to measure, or NULL. */
#pragma once

#include "cls-subject.h"

/* The index that a size at @span measures, or would as a factor of @span; "" for none. */
char *cls_subject_dup_measured (const ClsSubject *self, ClsSpan span);

/* The name that has @value at token @at, or NULL. */
const char *cls_subject_find_size (const ClsSubject *self, gint64 value, int at, const char *index);

/* The same, or else the number. */
char *cls_subject_name_size (const ClsSubject *self, gint64 value, int at, const char *index);

/* The name of @value with which @size makes an area: another than @size, if there is one. Or NULL. */
const char *cls_subject_find_cofactor (const ClsSubject *self, const ClsSize *size, gint64 value, int at);
