/* C = A B for a CPU. C is in row order. Pack B, then launch one work-item for each tile of C, in groups of one.
 *
 * A CPU runs a whole group on one core, so local memory and barriers buy nothing there. What counts is keeping
 * the vector units fed, and each level of memory has its part in that:
 *   registers  a block of C, BLOCK_ROWS by BLOCK_VECTORS vectors, for a whole slice of DEPTH terms;
 *   L1 cache   the BLOCK_ROWS x DEPTH strip of A that all blocks in a row share;
 *   L2 cache   the slice of B's panels that all rows of the tile share. */
#ifndef ELEMENT
#define ELEMENT float
#endif
#ifndef BLOCK_ROWS
#define BLOCK_ROWS 6
#endif
#ifndef BLOCK_VECTORS
#define BLOCK_VECTORS 2
#endif
#ifndef DEPTH
#define DEPTH 256
#endif

#include "../vector.clh"
#include "pack.clh"

/* Multiplies a strip by a slice of a panel. Only rows x columns cells of the block lie inside C. */
void multiply_block (const ELEMENT strip[BLOCK_ROWS][DEPTH], __global const Vector *slice, int terms,
                     __global ELEMENT *c, int c_row_step, int rows, int columns, bool is_first_slice)
{
  Vector sums[BLOCK_ROWS][BLOCK_VECTORS];

  /* Unrolled loops have constant subscripts, and only then can an array live in registers. */
#pragma unroll
  for (int i = 0; i < BLOCK_ROWS; i++)
#pragma unroll
    for (int j = 0; j < BLOCK_VECTORS; j++)
      sums[i][j] = 0;

#pragma unroll 4
  for (int k = 0; k < terms; k++)
#pragma unroll
    for (int j = 0; j < BLOCK_VECTORS; j++)
      {
        const Vector right = slice[k * BLOCK_VECTORS + j];
#pragma unroll
        for (int i = 0; i < BLOCK_ROWS; i++)
          sums[i][j] += strip[i][k] * right;
      }

#pragma unroll
  for (int i = 0; i < BLOCK_ROWS; i++)
#pragma unroll
    for (int j = 0; j < BLOCK_VECTORS; j++)
      if (i < rows && j * VECTOR < columns)
        {
          __global ELEMENT *cells = c + i * c_row_step + j * VECTOR;
          const int count = columns - j * VECTOR;
          scatter (is_first_slice ? sums[i][j] : sums[i][j] + gather (cells, 1, count), cells, count);
        }
}

__kernel void multiply_tuned (int rows, int columns, int depth, int tile_rows, int tile_columns,
                              __global const ELEMENT *a, int a_row_step, int a_column_step,
                              __global const Vector *b_panels, int panel_depth,
                              __global ELEMENT *c, int c_row_step)
{
  const int left = get_global_id (0) * tile_columns, right = min (left + tile_columns, columns);
  const int top = get_global_id (1) * tile_rows, bottom = min (top + tile_rows, rows);
  ELEMENT strip[BLOCK_ROWS][DEPTH];

  for (int start = 0; start < depth; start += DEPTH)
    for (int row = top; row < bottom; row += BLOCK_ROWS)
      {
        const int terms = min (DEPTH, depth - start);

        for (int i = 0; i < BLOCK_ROWS; i++)
          for (int k = 0; k < terms; k += VECTOR)
            {
              const int first = min (row + i, rows - 1) * a_row_step + (start + k) * a_column_step;
              store_vector (gather (a + first, a_column_step, row + i < rows ? terms - k : 0), 0, &strip[i][k]);
            }

        for (int column = left; column < right; column += BLOCK_VECTORS * VECTOR)
          {
            const int panel = column / (BLOCK_VECTORS * VECTOR);
            multiply_block (strip, b_panels + (panel * panel_depth + start) * BLOCK_VECTORS, terms,
                            c + row * c_row_step + column, c_row_step, rows - row, columns - column, start == 0);
          }
      }
}
