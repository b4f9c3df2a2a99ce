/* C = A B, one work-item for each cell of C. Launch at least rows x columns, in groups of any size.
 *
 * A cell lies at row * row_step + column * column_step, which covers either order and any padding.
 *
 * Neighbouring work-items take neighbouring rows. In row order those lie far apart, so a GPU fetches a
 * separate piece of memory for each of them. */
#ifndef ELEMENT
#define ELEMENT float
#endif

__kernel void multiply_naive (int rows, int columns, int depth,
                              __global const ELEMENT *a, int a_row_step, int a_column_step,
                              __global const ELEMENT *b, int b_row_step, int b_column_step,
                              __global ELEMENT *c, int c_row_step, int c_column_step)
{
  const int row = get_global_id (0), column = get_global_id (1);
  if (row >= rows || column >= columns) /* launches are rounded up to whole groups */
    return;

  ELEMENT sum = 0;
  for (int k = 0; k < depth; k++)
    {
      const ELEMENT left = a[row * a_row_step + k * a_column_step];
      const ELEMENT right = b[k * b_row_step + column * b_column_step];
      sum += left * right;
    }
  c[row * c_row_step + column * c_column_step] = sum;
}
