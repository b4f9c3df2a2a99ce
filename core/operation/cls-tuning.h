/* The tile and vector sizes of the tuned kernels, and what was found best for a device. */
#pragma once

#include "operation/cls-request.h"

/* The shape of the tuned product. */
struct ClsTuning
{
  guint block_rows, block_columns; /* the cells of C that one work-item holds in registers */
  guint vector;                    /* elements in a vector */
  guint group_rows, group_columns; /* work-items in a group */
  guint depth;                     /* terms of the inner product taken in one step */
};
