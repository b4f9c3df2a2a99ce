/* C = A B through tiles in local memory. Launch at least columns x rows, in groups of TILE x TILE.
 *
 * A group copies a tile of A and a tile of B, one cell for each work-item, and then all of its
 * work-items use them. So each cell comes from global memory TILE times less often. */
#ifndef ELEMENT
#define ELEMENT float
#endif
#ifndef TILE
#define TILE 16
#endif

__attribute__ ((reqd_work_group_size (TILE, TILE, 1)))
__kernel void multiply_tiled (int rows, int columns, int depth,
                              __global const ELEMENT *a, int a_row_step, int a_column_step,
                              __global const ELEMENT *b, int b_row_step, int b_column_step,
                              __global ELEMENT *c, int c_row_step, int c_column_step)
{
  __local ELEMENT a_tile[TILE][TILE];
  __local ELEMENT b_tile[TILE][TILE];
  const int column = get_global_id (0), row = get_global_id (1);
  const int x = get_local_id (0), y = get_local_id (1);
  ELEMENT sum = 0;

  /* Work-items past the edge may not return early: the barriers need them. They fill in zeros. */
  for (int start = 0; start < depth; start += TILE)
    {
      const int a_column = start + x, b_row = start + y;
      a_tile[y][x] = row < rows && a_column < depth ? a[row * a_row_step + a_column * a_column_step] : 0;
      b_tile[y][x] = b_row < depth && column < columns ? b[b_row * b_row_step + column * b_column_step] : 0;
      barrier (CLK_LOCAL_MEM_FENCE); /* the tiles are whole before anyone reads them */

      if (row < rows && column < columns)
        for (int k = 0; k < TILE; k++)
          sum += a_tile[y][k] * b_tile[k][x];
      barrier (CLK_LOCAL_MEM_FENCE); /* everyone has read them before they are overwritten */
    }

  if (row < rows && column < columns)
    c[row * c_row_step + column * c_column_step] = sum;
}
