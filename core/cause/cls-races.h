/* What kind of race a finding is. That decides whether an atomic, a barrier or a second launch can end it. */
#pragma once

#include "cls-inquiry.h"

/* Whether the two sides each change one cell from its own old value, or both only write it. */
gboolean cls_race_is_update (const ClsSubject *subject, const ClsFinding *race);

/* Whether one side has to wait for the other. */
gboolean cls_race_needs_ordering (const ClsSubject *subject, const ClsFinding *race);

/* Whether the two sides may be in different groups. */
gboolean cls_race_crosses_groups (const ClsSubject *subject, const ClsFinding *race);

gboolean cls_race_involves_copy (const ClsSubject *subject, const ClsFinding *race);

/* The site of a side that is of @kind, or else that of the second side. */
guint cls_race_find_side (const ClsSubject *subject, const ClsFinding *race, ClsSiteKind kind);

/* Whether @race is an error whose two sides are known. The others take only such a one. */
gboolean cls_race_is_harmful (const ClsFinding *race);
