/* What a function does with a value that it reads. A value is followed into the one variable that it is
 * assigned to, and no further. */
#pragma once

#include "cls-tree.h"

/* Whether it is only passed on whole: assigned, returned, stored, or given to one of the source's functions.
 */
gboolean cls_value_is_moved (const ClsNode *value);

/* Whether it is tested for being equal to another, so that one bit pattern in billions may matter. */
gboolean cls_value_is_matched (const ClsNode *value);

/* Whether it is only compared, to decide if an atomic minimum or maximum on the same memory is worth trying.
 * Those move a cell one way, so a stale value costs only a needless try. */
gboolean cls_value_spares_atomic (const ClsNode *value);
