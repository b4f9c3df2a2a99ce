/* Where a buffer's elements are drawn. A matrix keeps its own rows and columns, with spare lines at either
 * end for ghosts: cells outside the buffer that an access reached. Rows too long to read are folded onto
 * several lines. A buffer may also be wrapped at another stride, which shows it as a mistaken kernel sees
 * it. */
#pragma once

#include "cls-heatmap-layer.h"

/* A place in the picture, in cells from its top left corner. */
typedef struct
{
  gint64 x, y;
} ClsSpot;

typedef struct
{
  gint64 width, height;
  ClsSpot home_end; /* the end of the part that is shown at first, which leaves out vast padding */

  gboolean is_flat;    /* one row, whose columns are indexes */
  gboolean by_columns; /* neighbours in memory stand under each other */
  gint64 stride;
  gint64 first_row, first_column, end_column; /* ghosts make the first two negative */
  gint64 folds;                               /* lines of the picture for each row */
} ClsGrid;

/* @stride is 0 for the layer's own. */
ClsGrid cls_grid_make (const ClsLayer *layer, gsize stride);

gint64 cls_grid_get_row (const ClsGrid *self, gint64 y);
gint64 cls_grid_get_column (const ClsGrid *self, ClsSpot spot);

/* FALSE outside the grid, and after the end of a folded row. A ghost's index lies outside the buffer. */
gboolean cls_grid_get_index (const ClsGrid *self, ClsSpot spot, gint64 *index);

/* FALSE for a ghost too far away to be shown. */
gboolean cls_grid_locate (const ClsGrid *self, gint64 index, ClsSpot *spot);

/* The values and states of @count cells from @start rightwards. Where there is no element, the state is
 * CLS_STATE_ABSENT. */
void cls_grid_read (const ClsGrid *self, const ClsLayer *layer, ClsSpot start, gsize count, double *values,
                    guint8 *states);

/* The block from @first to @last, with every digit, tabs between cells and a line for each row. */
char *cls_grid_format_block (const ClsGrid *self, const ClsLayer *layer, ClsSpot first, ClsSpot last,
                             GError **error);
