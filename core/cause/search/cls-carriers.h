/* Follows the values that a kernel loads through its variables, to tell data from indexes. */
#pragma once

#include "cls-subject.h"

/* The set of ClsVariable that values from memory pass through. */
GHashTable *cls_subject_dup_carriers (const ClsSubject *subject);

/* The set of @source and of the ClsVariable that its values pass into, in memory too. */
GHashTable *cls_subject_dup_receivers (const ClsSubject *subject, const ClsVariable *source);

/* Whether the index of the access @site is worked out from values in memory. */
gboolean cls_subject_is_indexed_by_data (const ClsSubject *subject, guint site);

/* Whether @span reads memory, or one of @carriers. */
gboolean cls_subject_loads_data (const ClsSubject *subject, ClsSpan span, GHashTable *carriers);

/* The line of the first division by a value that the launch loaded, or 0. */
int cls_subject_find_division (const ClsSubject *subject);
