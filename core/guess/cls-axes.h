/* What a kernel's indexes suggest about its matrices, read without running it: which id or loop walks the
 * rows of each pointer, which the columns, and which size parameter bounds each. This is only good for
 * guessing a first case; no finding rests on it. */
#pragma once

#include "cls-tree.h"

/* An axis is something that counts: 0 to 2 are the launch's dimensions, the rest are loop counters. */
#define CLS_NO_AXIS (-1)
#define CLS_FIRST_LOOP_AXIS 3
#define CLS_MAX_AXES 16

/* A size: the value of a parameter or, where @parameter is -1, a number. 0 is no size. */
typedef struct
{
  int parameter;
  gsize number;
} ClsAxisSize;

/* A pointer is indexed as `major * stride + minor`. A vector has no major axis. */
typedef struct
{
  int major, minor;
  ClsAxisSize stride;
  gboolean by_group; /* the index is the group's id alone */
} ClsAxisIndex;

/* `axis < size`, in a guard or a loop. */
typedef struct
{
  int axis;
  ClsAxisSize size;
} ClsAxisBound;

typedef struct
{
  ClsAxisIndex *indexes; /* one for each parameter */
  GArray *bounds;        /* of ClsAxisBound */
  gboolean is_flattened; /* axes 1 and 0 are the quotient and remainder of one id */
  gboolean uses_groups;  /* it asks for local ids, group ids or the group's size */
  gsize tile;            /* the row length of its local memory, or 0 */

} ClsAxes;

ClsAxes *cls_axes_new (const ClsKernel *kernel);
void cls_axes_free (ClsAxes *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsAxes, cls_axes_free)
