/* T = the transpose of A, one work-item for each cell. Launch at least A's columns x rows, in groups of
 * any size.
 *
 * In row order, neighbouring work-items read cells that lie side by side, but write a whole row
 * apart. */
#ifndef ELEMENT
#define ELEMENT float
#endif

__kernel void transpose_naive (int rows, int columns,
                               __global const ELEMENT *a, int a_row_step, int a_column_step,
                               __global ELEMENT *t, int t_row_step, int t_column_step)
{
  const int column = get_global_id (0), row = get_global_id (1);
  if (row >= rows || column >= columns) /* launches are rounded up to whole groups */
    return;

  const ELEMENT cell = a[row * a_row_step + column * a_column_step];
  t[column * t_row_step + row * t_column_step] = cell;
}
