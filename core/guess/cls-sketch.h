/* What a kernel's text suggests about its matrices, read without running it: which id or loop walks the
 * rows of each pointer, which the columns, and which size parameter bounds each. A sketch is only good
 * for guessing a first case; no finding rests on one. */
#pragma once

#include "cls-program.h"

/* An axis is something that counts: 0 to 2 are the launch's dimensions, the rest are loop counters. */
#define CLS_NO_AXIS (-1)
#define CLS_FIRST_LOOP_AXIS 3
#define CLS_MAX_AXES 16

/* A size: the value of a parameter or, where @parameter is -1, a number. 0 is no size. */
typedef struct
{
  int parameter;
  gsize number;
} ClsSketchSize;

/* A pointer is indexed as `major * stride + minor`. A vector has no major axis. */
typedef struct
{
  int major, minor;
  ClsSketchSize stride;
  gboolean by_group; /* the index is the group's id alone */
} ClsSketchIndex;

/* `axis < size`, in a guard or a loop. */
typedef struct
{
  int axis;
  ClsSketchSize size;
} ClsSketchBound;

typedef struct
{
  ClsSketchIndex *indexes; /* one for each parameter */
  GArray *bounds;          /* of ClsSketchBound */
  gboolean is_flattened;   /* axes 1 and 0 are the quotient and remainder of one id */
  gboolean uses_groups;    /* it asks for local ids, group ids or the group's size */
  gsize tile;              /* the row length of its local memory, or 0 */
  char *body;              /* its tokens, with one space after each */
} ClsSketch;

ClsSketch *cls_sketch_new (const ClsProgram *program, const ClsKernel *kernel);
void cls_sketch_free (ClsSketch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsSketch, cls_sketch_free)
