/* C = A B for a CPU. C is in row order. Launch one work-item for each part of C, in groups of one.
 *
 * A CPU runs a whole group on one core, so local memory and barriers buy nothing there. What counts is
 * keeping the vector units fed, and each level of memory has its part in that:
 *   registers  a block of C, BLOCK_ROWS by BLOCK_VECTORS vectors, for a whole slice of DEPTH terms;
 *   L1 cache   the BLOCK_ROWS x DEPTH strip of A that all blocks in a row share;
 *   L2 cache   the DEPTH x `slice_columns` slice of B that all strips share.
 * Strips and slices are copies, so the inner loop reads them in order, whatever the operands'
 * layout. */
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
#include "../gather.clh"

#define PACKED_ROWS 8
#define BLOCK_COLUMNS (BLOCK_VECTORS * VECTOR)

/* Multiplies a strip by one panel of a slice. Only rows x columns cells of the block lie inside C. */
void multiply_block (const ELEMENT strip[BLOCK_ROWS][DEPTH], __global const Vector *panel, int terms,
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
    for (int i = 0; i < BLOCK_ROWS; i++)
#pragma unroll
      for (int j = 0; j < BLOCK_VECTORS; j++)
        sums[i][j] += strip[i][k] * panel[k * BLOCK_VECTORS + j];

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

/* Copies terms x columns cells of B as a stack of panels, each one block wide, filled up with zeros. */
void pack_slice (__global const ELEMENT *b, int b_row_step, int b_column_step, int terms, int columns,
                 __global Vector *slice)
{
  const int plain_panels = b_column_step == 1 ? columns / BLOCK_COLUMNS : 0;

  /* Several rows at a time keep several reads under way, and write each panel in longer runs. */
  for (int first = 0; first < terms; first += PACKED_ROWS)
    for (int panel = 0; panel < plain_panels; panel++)
      for (int k = first; k < min (first + PACKED_ROWS, terms); k++)
#pragma unroll
        for (int j = 0; j < BLOCK_VECTORS; j++)
          slice[(panel * terms + k) * BLOCK_VECTORS + j]
              = load_vector (panel * BLOCK_VECTORS + j, b + k * b_row_step);

  for (int panel = plain_panels; panel * BLOCK_COLUMNS < columns; panel++)
    for (int j = 0; j < BLOCK_VECTORS; j++)
      for (int k = 0; k < terms; k++)
        {
          const int column = panel * BLOCK_COLUMNS + j * VECTOR;
          __global const ELEMENT *cells = b + k * b_row_step + min (column, columns - 1) * b_column_step;
          slice[(panel * terms + k) * BLOCK_VECTORS + j] = gather (cells, b_column_step, columns - column);
        }
}

/* Copies rows x terms cells of A, filled up with zeros. */
void pack_strip (__global const ELEMENT *a, int a_row_step, int a_column_step, int rows, int terms,
                 ELEMENT strip[BLOCK_ROWS][DEPTH])
{
  const int plain_vectors = a_column_step == 1 && rows >= BLOCK_ROWS ? terms / VECTOR : 0;

  for (int vector = 0; vector < plain_vectors; vector++)
#pragma unroll
    for (int i = 0; i < BLOCK_ROWS; i++)
      store_vector (load_vector (vector, a + i * a_row_step), vector, strip[i]);

  for (int k = plain_vectors * VECTOR; k < terms; k++)
#pragma unroll
    for (int i = 0; i < BLOCK_ROWS; i++)
      strip[i][k] = i < rows ? a[i * a_row_step + k * a_column_step] : 0;
}

/* Each work-item has its own place in `slices`. */
__kernel void multiply_tuned (int rows, int columns, int depth, int part_rows, int part_columns,
                              int slice_columns,
                              __global const ELEMENT *a, int a_row_step, int a_column_step,
                              __global const ELEMENT *b, int b_row_step, int b_column_step,
                              __global Vector *slices, __global ELEMENT *c, int c_row_step)
{
  const int x = get_global_id (0), y = get_global_id (1), id = y * get_global_size (0) + x;
  const int bottom = min ((y + 1) * part_rows, rows), right = min ((x + 1) * part_columns, columns);
  __global Vector *slice = slices + id * min (DEPTH, depth) * slice_columns / VECTOR;
  ELEMENT strip[BLOCK_ROWS][DEPTH] __attribute__ ((aligned (64)));

  for (int left = x * part_columns; left < right; left += slice_columns)
    for (int start = 0; start < depth; start += DEPTH)
      {
        const int terms = min (DEPTH, depth - start), width = min (slice_columns, right - left);

        pack_slice (b + start * b_row_step + left * b_column_step, b_row_step, b_column_step, terms,
                    width, slice);
        for (int row = y * part_rows; row < bottom; row += BLOCK_ROWS)
          {
            pack_strip (a + row * a_row_step + start * a_column_step, a_row_step, a_column_step,
                        rows - row, terms, strip);
            for (int column = 0; column < width; column += BLOCK_COLUMNS)
              multiply_block (strip, slice + column * terms / VECTOR, terms,
                              c + row * c_row_step + left + column, c_row_step, rows - row,
                              width - column, start == 0);
          }
      }
}
