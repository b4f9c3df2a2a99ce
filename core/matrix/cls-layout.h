/* Where a matrix's cells lie in its flat buffer. Indexes count elements from the allocation's start. */
#pragma once

#include "cls-error.h"

typedef enum
{
  CLS_ORDER_ROW,
  CLS_ORDER_COLUMN,
} ClsOrder;

typedef struct
{
  gsize rows, columns;               /* the logical matrix */
  gsize stored_rows, stored_columns; /* as allocated, padding included */
  ClsOrder order;
} ClsLayout;

/* Row order, no padding. */
ClsLayout cls_layout_dense (gsize rows, gsize columns);

/* @layout with both stored sides rounded up to a multiple of @multiple. */
ClsLayout cls_layout_round_up (const ClsLayout *layout, gsize multiple);

/* Another shape in the same order. Padding is kept where the shape still fits in it. */
void cls_layout_reshape (ClsLayout *layout, gsize rows, gsize columns);

/* Refuses an empty shape, one that is larger than its storage, and one past the limit on cells. */
gboolean cls_layout_validate (const ClsLayout *layout, GError **error);

gboolean cls_layout_equal (const ClsLayout *a, const ClsLayout *b);
gboolean cls_layout_is_padded (const ClsLayout *layout);
gsize cls_layout_get_length (const ClsLayout *layout); /* stored elements */
gsize cls_layout_get_stride (const ClsLayout *layout); /* of a stored row, or in column order a column */
gsize cls_layout_get_row_step (const ClsLayout *layout);
gsize cls_layout_get_column_step (const ClsLayout *layout);
gsize cls_layout_get_index (const ClsLayout *layout, gsize row, gsize column);

typedef enum
{
  CLS_ZONE_LOGICAL,
  CLS_ZONE_PADDING,
  CLS_ZONE_OUTSIDE,
} ClsZone;

/* For an index outside the buffer, @row and @column are where it would lie if the buffer went on. */
ClsZone cls_layout_locate (const ClsLayout *layout, gint64 index, gint64 *row, gint64 *column);
