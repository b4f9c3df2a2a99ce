/* C = A B, one work-item for each cell of C. Launch at least columns x rows, in groups of any size.
 *
 * This is the naive kernel with its ids exchanged. Neighbouring work-items now take neighbouring
 * columns: they all read one cell of A, and cells of B that lie side by side, which a GPU fetches in
 * one transaction. */
#ifndef ELEMENT
#define ELEMENT float
#endif

__kernel void multiply_coalesced (int rows, int columns, int depth,
                                  __global const ELEMENT *a, int a_row_step, int a_column_step,
                                  __global const ELEMENT *b, int b_row_step, int b_column_step,
                                  __global ELEMENT *c, int c_row_step, int c_column_step)
{
  const int column = get_global_id (0), row = get_global_id (1);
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
