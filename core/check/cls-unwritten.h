/* The cells of a buffer that no work-item wrote. */
#pragma once

#include "cls-comparison.h"
#include "cls-run.h"

/* Some of a buffer's cells, padding aside: how many, and the first of them, counted row by row. */
typedef struct
{
  gsize count, first;
} ClsCellCount;

/* None where the writers are not known. With a @comparison, a cell that the host set and that holds what is
 * expected does not count. */
ClsCellCount cls_count_unwritten (const ClsRun *run, guint buffer, const ClsComparison *comparison);
