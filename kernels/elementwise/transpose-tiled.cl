/* T = the transpose of A, through a tile in local memory. Launch at least A's columns x rows, in groups
 * of TILE x TILE.
 *
 * The turn happens inside the tile, so neighbouring work-items both read and write cells that lie side
 * by side. */
#ifndef ELEMENT
#define ELEMENT float
#endif
#ifndef TILE
#define TILE 16
#endif

__attribute__ ((reqd_work_group_size (TILE, TILE, 1)))
__kernel void transpose_tiled (int rows, int columns,
                               __global const ELEMENT *a, int a_row_step, int a_column_step,
                               __global ELEMENT *t, int t_row_step, int t_column_step)
{
  __local ELEMENT tile[TILE][TILE + 1]; /* the spare cell puts the cells of a column into different banks */
  const int left = get_group_id (0) * TILE, top = get_group_id (1) * TILE;
  const int x = get_local_id (0), y = get_local_id (1);

  if (top + y < rows && left + x < columns)
    tile[y][x] = a[(top + y) * a_row_step + (left + x) * a_column_step];
  barrier (CLK_LOCAL_MEM_FENCE); /* the tile is whole: each work-item now takes a cell that another brought */

  if (left + y < columns && top + x < rows)
    t[(left + y) * t_row_step + (top + x) * t_column_step] = tile[x][y];
}
