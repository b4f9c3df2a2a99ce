#include "cls-layout.h"

#include "cls-arithmetic.h"
#include "cls-limits.h"

ClsLayout
cls_layout_dense (gsize rows, gsize columns)
{
  return (ClsLayout){ rows, columns, rows, columns, CLS_ORDER_ROW };
}

ClsLayout
cls_layout_round_up (const ClsLayout *layout, gsize multiple)
{
  ClsLayout rounded = *layout;

  rounded.stored_rows = cls_round_up (layout->stored_rows, MAX (multiple, 1));
  rounded.stored_columns = cls_round_up (layout->stored_columns, MAX (multiple, 1));
  return rounded;
}

void
cls_layout_reshape (ClsLayout *layout, gsize rows, gsize columns)
{
  gboolean keeps_padding =
      cls_layout_is_padded (layout) && rows <= layout->stored_rows && columns <= layout->stored_columns;

  layout->rows = rows;
  layout->columns = columns;
  layout->stored_rows = keeps_padding ? layout->stored_rows : rows;
  layout->stored_columns = keeps_padding ? layout->stored_columns : columns;
}

gboolean
cls_layout_validate (const ClsLayout *layout, GError **error)
{
  if (layout->rows == 0 || layout->columns == 0)
    return cls_fail (error, CLS_ERROR_INVALID, "a %zux%zu matrix has no cells", layout->rows,
                     layout->columns);
  if (layout->stored_rows < layout->rows || layout->stored_columns < layout->columns)
    return cls_fail (error, CLS_ERROR_INVALID, "a %zux%zu matrix does not fit a stored size of %zux%zu",
                     layout->rows, layout->columns, layout->stored_rows, layout->stored_columns);
  if (layout->stored_rows > CLS_MAX_CELLS / layout->stored_columns)
    return cls_fail (error, CLS_ERROR_LIMIT, "%zux%zu is too large: the limit is %zu cells",
                     layout->stored_rows, layout->stored_columns, CLS_MAX_CELLS);
  return TRUE;
}

gboolean
cls_layout_equal (const ClsLayout *a, const ClsLayout *b)
{
  return a->rows == b->rows && a->columns == b->columns && a->stored_rows == b->stored_rows
         && a->stored_columns == b->stored_columns && a->order == b->order;
}

gboolean
cls_layout_is_padded (const ClsLayout *layout)
{
  return layout->stored_rows != layout->rows || layout->stored_columns != layout->columns;
}

gsize
cls_layout_get_length (const ClsLayout *layout)
{
  return layout->stored_rows * layout->stored_columns;
}

gsize
cls_layout_get_stride (const ClsLayout *layout)
{
  return layout->order == CLS_ORDER_ROW ? layout->stored_columns : layout->stored_rows;
}

gsize
cls_layout_get_row_step (const ClsLayout *layout)
{
  return layout->order == CLS_ORDER_ROW ? layout->stored_columns : 1;
}

gsize
cls_layout_get_column_step (const ClsLayout *layout)
{
  return layout->order == CLS_ORDER_ROW ? 1 : layout->stored_rows;
}

gsize
cls_layout_get_index (const ClsLayout *layout, gsize row, gsize column)
{
  return row * cls_layout_get_row_step (layout) + column * cls_layout_get_column_step (layout);
}

ClsZone
cls_layout_locate (const ClsLayout *layout, gint64 index, gint64 *row, gint64 *column)
{
  gboolean by_rows = layout->order == CLS_ORDER_ROW;
  gint64 line_length = (gint64) MAX (cls_layout_get_stride (layout), 1);
  gint64 line = cls_divide_down (index, line_length), along = index - line * line_length;

  *row = by_rows ? line : along;
  *column = by_rows ? along : line;

  if (index < 0 || (gsize) index >= cls_layout_get_length (layout))
    return CLS_ZONE_OUTSIDE;
  return (gsize) *row < layout->rows && (gsize) *column < layout->columns ? CLS_ZONE_LOGICAL
                                                                          : CLS_ZONE_PADDING;
}
