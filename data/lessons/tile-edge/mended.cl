#define TILE 8

/* C = A B for n x n matrices. A group works out one tile of C, from tiles of A and B that its
 * work-items copy into local memory together. */
__kernel __attribute__ ((reqd_work_group_size (TILE, TILE, 1)))
void multiply (int n, __global const float *A, __global const float *B, __global float *C,
               __local float *a_tile, __local float *b_tile)
{
  const int x = get_local_id (0), column = get_global_id (0);
  const int y = get_local_id (1), row = get_global_id (1);
  float sum = 0;

  for (int start = 0; start < n; start += TILE)
    {
      a_tile[y * TILE + x] = row < n && start + x < n ? A[row * n + start + x] : 0;
      b_tile[y * TILE + x] = start + y < n && column < n ? B[(start + y) * n + column] : 0;
      barrier (CLK_LOCAL_MEM_FENCE); /* the tiles are whole before anyone reads them */

      for (int k = 0; k < TILE; k++)
        sum += a_tile[y * TILE + k] * b_tile[k * TILE + x];
      barrier (CLK_LOCAL_MEM_FENCE); /* all have read before the tiles are filled again */
    }
  if (row < n && column < n)
    C[row * n + column] = sum;
}
