/* C = A + B, one work-item for each cell. Launch at least columns x rows, in groups of any size.
 *
 * A cell lies at row * row_step + column * column_step, which covers either order and any padding. */
#ifndef ELEMENT
#define ELEMENT float
#endif

__kernel void add (int rows, int columns,
                   __global const ELEMENT *a, int a_row_step, int a_column_step,
                   __global const ELEMENT *b, int b_row_step, int b_column_step,
                   __global ELEMENT *c, int c_row_step, int c_column_step)
{
  const int column = get_global_id (0), row = get_global_id (1);
  if (row >= rows || column >= columns) /* launches are rounded up to whole groups */
    return;

  const ELEMENT left = a[row * a_row_step + column * a_column_step];
  const ELEMENT right = b[row * b_row_step + column * b_column_step];
  c[row * c_row_step + column * c_column_step] = left + right;
}
