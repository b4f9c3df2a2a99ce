/* Follows values through a kernel's variables. A variable is tainted if a value from memory passes through
 * it, which tells data from indexes. */
#pragma once

#include "cls-subject.h"

/* The set of the tainted ClsVariable. */
GHashTable *cls_subject_dup_tainted (const ClsSubject *subject);

/* The set of @source and of the ClsVariable that its values pass into, in memory too. */
GHashTable *cls_subject_dup_receivers (const ClsSubject *subject, const ClsVariable *source);

/* Whether @node reads memory, or one of the @tainted. */
gboolean cls_node_is_tainted (const ClsNode *node, GHashTable *tainted);

/* Whether the index of the access @site is worked out from values in memory. */
gboolean cls_subject_is_indexed_by_data (const ClsSubject *subject, guint site);

/* The first division by a value from memory, or NULL. */
const ClsNode *cls_subject_find_division (const ClsSubject *subject);
