/* C = A B for a GPU. C is in row order. Pack A and B, then launch one group of TILE_ACROSS x TILE_DOWN
 * work-items for each tile of C.
 *
 * The tiled kernel reads local memory twice for every multiplication. Here a work-item keeps a block of
 * C in registers, BLOCK_ROWS by BLOCK_VECTORS vectors, so that a few vector reads feed many
 * multiplications. A block's vectors are not neighbours in C: they interleave with the other
 * work-items', which keeps the group's accesses side by side. While one slice of DEPTH terms is
 * multiplied, the next is on its way. */
#ifndef ELEMENT
#define ELEMENT float
#endif
#ifndef BLOCK_ROWS
#define BLOCK_ROWS 8
#endif
#ifndef BLOCK_VECTORS
#define BLOCK_VECTORS 2
#endif
#ifndef TILE_DOWN
#define TILE_DOWN 16
#endif
#ifndef TILE_ACROSS
#define TILE_ACROSS 16
#endif
#ifndef DEPTH
#define DEPTH 8
#endif

#include "../vector.clh"
#include "../gather.clh"

/* Cuts a matrix of depth x width cells into upright panels, `panel_vectors` wide, and stacks them. The
 * product then reads each panel from its first byte to its last, whatever the operand's order and
 * padding, and needs no guards: panels are filled up with zeros. One work-item for each vector; launch
 * at least (n_panels * panel_vectors) x panel_depth. */
__kernel void pack (int depth, int width,
                    __global const ELEMENT *matrix, int depth_step, int width_step, int n_panels,
                    int panel_depth, int panel_vectors, __global Vector *panels)
{
  const int vector = get_global_id (0), k = get_global_id (1);
  const int panel = vector / panel_vectors, first = vector * VECTOR;
  if (panel >= n_panels || k >= panel_depth)
    return;

  Vector cells = 0;
  if (k < depth && first < width)
    cells = gather (matrix + k * depth_step + first * width_step, width_step, width - first);
  panels[(panel * panel_depth + k) * panel_vectors + vector % panel_vectors] = cells;
}

#define GROUP (TILE_DOWN * TILE_ACROSS)

/* In vectors: a panel's width, and the share of a slice that one work-item fetches. */
#define A_WIDTH (TILE_DOWN * BLOCK_ROWS / VECTOR)
#define B_WIDTH (TILE_ACROSS * BLOCK_VECTORS)
#define A_SHARE (DEPTH * A_WIDTH / GROUP)
#define B_SHARE (DEPTH * B_WIDTH / GROUP)

__attribute__ ((reqd_work_group_size (TILE_ACROSS, TILE_DOWN, 1)))
__kernel void multiply_tuned (int rows, int columns, int panel_depth,
                              __global const Vector *restrict a_panels,
                              __global const Vector *restrict b_panels,
                              __global ELEMENT *restrict c, int c_row_step)
{
  __local Vector a_slices[2][DEPTH * A_WIDTH];
  __local Vector b_slices[2][DEPTH * B_WIDTH];
  const int x = get_local_id (0), y = get_local_id (1), id = y * TILE_ACROSS + x;
  __global const Vector *a = a_panels + get_group_id (1) * panel_depth * A_WIDTH + id;
  __global const Vector *b = b_panels + get_group_id (0) * panel_depth * B_WIDTH + id;
  Vector sums[BLOCK_ROWS][BLOCK_VECTORS], a_next[A_SHARE], b_next[B_SHARE];

  /* Unrolled loops have constant subscripts, and only then can an array live in registers. */
#pragma unroll
  for (int i = 0; i < BLOCK_ROWS; i++)
#pragma unroll
    for (int j = 0; j < BLOCK_VECTORS; j++)
      sums[i][j] = 0;
#pragma unroll
  for (int i = 0; i < A_SHARE; i++)
    a_next[i] = a[i * GROUP];
#pragma unroll
  for (int i = 0; i < B_SHARE; i++)
    b_next[i] = b[i * GROUP];

  for (int start = 0, turn = 0; start < panel_depth; start += DEPTH, turn = 1 - turn)
    {
#pragma unroll
      for (int i = 0; i < A_SHARE; i++)
        a_slices[turn][i * GROUP + id] = a_next[i];
#pragma unroll
      for (int i = 0; i < B_SHARE; i++)
        b_slices[turn][i * GROUP + id] = b_next[i];

      /* This slice is whole, and the last one is done with. As the two take turns, one barrier is
       * enough. */
      barrier (CLK_LOCAL_MEM_FENCE);

      if (start + DEPTH < panel_depth)
        {
          a += DEPTH * A_WIDTH;
          b += DEPTH * B_WIDTH;
#pragma unroll
          for (int i = 0; i < A_SHARE; i++)
            a_next[i] = a[i * GROUP];
#pragma unroll
          for (int i = 0; i < B_SHARE; i++)
            b_next[i] = b[i * GROUP];
        }

#pragma unroll
      for (int k = 0; k < DEPTH; k++)
        {
          ELEMENT left[BLOCK_ROWS];
          Vector right[BLOCK_VECTORS];
#pragma unroll
          for (int i = 0; i < BLOCK_ROWS / VECTOR; i++)
            store_vector (a_slices[turn][k * A_WIDTH + i * TILE_DOWN + y], i, left);
#pragma unroll
          for (int j = 0; j < BLOCK_VECTORS; j++)
            right[j] = b_slices[turn][k * B_WIDTH + j * TILE_ACROSS + x];
#pragma unroll
          for (int i = 0; i < BLOCK_ROWS; i++)
#pragma unroll
            for (int j = 0; j < BLOCK_VECTORS; j++)
              sums[i][j] += left[i] * right[j];
        }
    }

#pragma unroll
  for (int i = 0; i < BLOCK_ROWS; i++)
#pragma unroll
    for (int j = 0; j < BLOCK_VECTORS; j++)
      {
        const int row = (get_group_id (1) * A_WIDTH + i / VECTOR * TILE_DOWN + y) * VECTOR + i % VECTOR;
        const int column = (get_group_id (0) * B_WIDTH + j * TILE_ACROSS + x) * VECTOR;
        if (row < rows && column < columns)
          scatter (sums[i][j], c + row * c_row_step + column, columns - column);
      }
}
