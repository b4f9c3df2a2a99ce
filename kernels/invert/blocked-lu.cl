/* The inverse through P A = L U, with partial pivoting, DEPTH columns at a time.
 *
 * The work matrix starts as [A | I], each half `side` wide, which is a multiple of DEPTH. On the way
 * down it becomes [L\U | inverse of L]; on the way back up its right half becomes the inverse of L U.
 * Putting that one's columns in the order of the row swaps gives the inverse of A.
 *
 * Only a narrow panel is eliminated column by column. Nearly all of the work is in `update`, a matrix
 * product that does DEPTH multiplications for each cell that it touches, where Gauss-Jordan does
 * one. */
#ifndef ELEMENT
#define ELEMENT float
#endif
#ifndef DEPTH
#define DEPTH 32
#endif
#ifndef GROUP
#define GROUP 256
#endif
#ifndef BLOCK_ROWS
#define BLOCK_ROWS 4
#endif
#ifndef BLOCK_VECTORS
#define BLOCK_VECTORS 2
#endif
#ifndef FOR_GPU
#define FOR_GPU 1
#endif

#include "../vector.clh"
#include "augment.clh"
#include "largest.clh"

/* The cell of the panel, which holds DEPTH columns of the work matrix in column order. */
#define PANEL(row, column) panel[(column) * panel_step + (row)]

/* Where a vector of the DEPTH rows last solved lies in their copy, which is cut into strips: one as
 * wide as the matrix for a GPU, and for a CPU one for each block, to be read from start to end. */
#define STRIP_VECTORS (FOR_GPU ? side / VECTOR : BLOCK_VECTORS)
#define STRIPS(row, vector) \
  strips[((vector) / STRIP_VECTORS * DEPTH + (row)) * STRIP_VECTORS + (vector) % STRIP_VECTORS]

/* Copies columns k to k + DEPTH, rows `top` to `bottom`, into the panel, with zeros for any rows past
 * the matrix. Launch at least (bottom - top) x DEPTH. */
__kernel void take_panel (int side, int k, int top, int bottom,
                          __global const ELEMENT *work, int work_row_step,
                          __global ELEMENT *panel, int panel_step)
{
  const int row = top + get_global_id (0), column = get_global_id (1);
  if (row < bottom && column < DEPTH)
    PANEL (row, column) = row < side ? work[row * work_row_step + k + column] : 0;
}

/* And back. */
__kernel void return_panel (int side, int k, __global ELEMENT *work, int work_row_step,
                            __global const ELEMENT *panel, int panel_step)
{
  const int row = k + get_global_id (0), column = get_global_id (1);
  if (row < side && column < DEPTH)
    work[row * work_row_step + k + column] = PANEL (row, column);
}

/* Factors the panel from row k down, by Crout's method: each cell is brought up to date once, when its
 * turn comes. `swaps` gets the row that each row was swapped with. Vectors may reach into the zeros
 * below the matrix. Launch one group. */
__attribute__ ((reqd_work_group_size (GROUP, 1, 1)))
__kernel void factor_panel (int side, int k, __global ELEMENT *panel, int panel_step,
                            __global int *swaps)
{
  __local ELEMENT upper[DEPTH][DEPTH]; /* the rows of U so far */
  __local ELEMENT pivot_row[DEPTH];
  __local ELEMENT magnitudes[GROUP];
  __local int rows[GROUP];
  const int id = get_local_id (0);

  for (int j = 0; j < DEPTH; j++)
    {
      const int diagonal = k + j;
      ELEMENT largest = 0;
      int best = diagonal;

      for (int row = diagonal + id * VECTOR; row < side; row += GROUP * VECTOR)
        {
          Vector cells = load_vector (0, &PANEL (row, j));
          ELEMENT lanes[VECTOR];
#if FOR_GPU /* which needs many reads under way at once */
#pragma unroll 8
#endif
          for (int p = 0; p < j; p++)
            cells -= load_vector (0, &PANEL (row, p)) * upper[p][j];
          store_vector (cells, 0, &PANEL (row, j));

          store_vector (fabs (cells), 0, lanes);
#pragma unroll
          for (int lane = 0; lane < VECTOR; lane++)
            if (lanes[lane] > largest)
              {
                largest = lanes[lane];
                best = row + lane;
              }
        }
      best = choose_largest (largest, best, magnitudes, rows);

      if (id == 0)
        swaps[diagonal] = best;
      for (int column = id; column < DEPTH; column += GROUP)
        {
          pivot_row[column] = PANEL (best, column);
          PANEL (best, column) = PANEL (diagonal, column);
        }
      barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); /* the swap's first half is done */

      for (int column = id; column < DEPTH; column += GROUP)
        {
          ELEMENT cell = pivot_row[column];
          if (column > j)
            for (int p = 0; p < j; p++)
              cell -= pivot_row[p] * upper[p][column];
          upper[j][column] = cell;
          PANEL (diagonal, column) = cell;
        }
      for (int row = diagonal + 1 + id * VECTOR; row < side; row += GROUP * VECTOR)
        store_vector (load_vector (0, &PANEL (row, j)) / pivot_row[j], 0, &PANEL (row, j));
      barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); /* this column of L and row of U are finished */
    }
}

/* Makes the panel's swaps in all other columns, up to where the right half is still the identity.
 * Launch at least (side + k) / VECTOR. */
__kernel void swap_rows (int side, int k, __global ELEMENT *work, int work_row_step,
                         __global const int *swaps)
{
  const int column = get_global_id (0) * VECTOR;
  if (column >= side + k)
    return;

  for (int row = k; row < k + DEPTH; row++)
    {
      __global Vector *upper = (__global Vector *) &work[row * work_row_step + column];
      __global Vector *lower = (__global Vector *) &work[swaps[row] * work_row_step + column];
      const Vector rising = *lower;
      *lower = *upper;
      *upper = rising;
    }
}

/* Divides rows k to k + DEPTH, which are `side` long from column `left`, by the triangle at the panel's
 * diagonal: by L's, whose diagonal is all ones, or by U's. Turned upside down, U's is a lower triangle
 * too, so one loop serves both. Launch at least side / VECTOR. */
__kernel void solve (int side, int k, int left, __global ELEMENT *work, int work_row_step,
                     __global const ELEMENT *panel, int panel_step, __global Vector *strips,
                     int is_upper)
{
  __local ELEMENT triangle[DEPTH][DEPTH];
  const int first = is_upper ? DEPTH - 1 : 0, direction = is_upper ? -1 : 1;
  const int column = get_global_id (0) * VECTOR;

  for (int i = get_local_id (0); i < DEPTH; i += get_local_size (0))
#pragma unroll 16
    for (int p = 0; p < DEPTH; p++)
      triangle[p][i] = PANEL (k + first + direction * i, first + direction * p);
  barrier (CLK_LOCAL_MEM_FENCE); /* the triangle is whole */
  if (column >= side)
    return;

  __global Vector *cells = (__global Vector *) &work[(k + first) * work_row_step + left + column];
  const int step = direction * work_row_step / VECTOR;
  Vector solved[DEPTH];

#pragma unroll 16
  for (int i = 0; i < DEPTH; i++)
    solved[i] = cells[i * step];

  /* Four rows at a time, since one row's sum would keep waiting for itself. */
  for (int top = 0; top < DEPTH; top += 4)
    {
      Vector four[4];
#pragma unroll
      for (int i = 0; i < 4; i++)
        four[i] = solved[top + i];
#pragma unroll 4
      for (int p = 0; p < top; p++)
#pragma unroll
        for (int i = 0; i < 4; i++)
          four[i] -= triangle[p][top + i] * solved[p];
#pragma unroll
      for (int i = 0; i < 4; i++)
        {
          for (int p = 0; p < i; p++)
            four[i] -= triangle[top + p][top + i] * four[p];
          if (is_upper)
            four[i] /= triangle[top + i][top + i];
          solved[top + i] = four[i];
          cells[(top + i) * step] = four[i];
          STRIPS (first + direction * (top + i), column / VECTOR) = four[i];
        }
    }
}

/* Subtracts from rows `top` to `bottom` the product of the panel and the rows just solved. A work-item
 * keeps BLOCK_ROWS by BLOCK_VECTORS vectors in registers; launch at least one for each such block. */
__kernel void update (int side, int left, __global ELEMENT *work, int work_row_step,
                      __global const ELEMENT *restrict panel, int panel_step,
                      __global const Vector *restrict strips, int top, int bottom)
{
  const int block = get_global_id (0), n_blocks = side / (BLOCK_VECTORS * VECTOR);
  const int row = top + get_global_id (1) * BLOCK_ROWS;
  if (block >= n_blocks || row >= bottom)
    return;

  /* A CPU wants one work-item's vectors side by side, and a GPU those of neighbouring work-items. */
  const int spread = FOR_GPU ? n_blocks : 1;
  const int column = (FOR_GPU ? block : block * BLOCK_VECTORS) * VECTOR;
  __global const Vector *solved = &STRIPS (0, column / VECTOR);
  __global Vector *cells = (__global Vector *) &work[row * work_row_step + left + column];
  const size_t step = work_row_step / VECTOR;
  __global const ELEMENT *factors = &PANEL (row, 0);
  Vector sums[BLOCK_ROWS][BLOCK_VECTORS];

#pragma unroll
  for (int i = 0; i < BLOCK_ROWS; i++)
#pragma unroll
    for (int j = 0; j < BLOCK_VECTORS; j++)
      sums[i][j] = cells[i * step + j * spread];

#pragma unroll 4
  for (int p = 0; p < DEPTH; p++)
#pragma unroll
    for (int i = 0; i < BLOCK_ROWS; i++)
#pragma unroll
      for (int j = 0; j < BLOCK_VECTORS; j++)
        sums[i][j] -= factors[p * (size_t) panel_step + i]
                      * solved[p * STRIP_VECTORS + j * spread];

#pragma unroll
  for (int i = 0; i < BLOCK_ROWS; i++)
#pragma unroll
    for (int j = 0; j < BLOCK_VECTORS; j++)
      cells[i * step + j * spread] = sums[i][j];
}

/* Follows each row through the swaps: the inverse's column of that number is found where the row ended
 * up. Launch at least size. */
__kernel void follow_swaps (int size, __global const int *swaps, __global int *places)
{
  const int row = get_global_id (0);
  if (row >= size)
    return;

  int place = row;
#pragma unroll 8
  for (int k = 0; k < size; k++)
    {
      const int other = swaps[k];
      place = place == k ? other : place == other ? k : place;
    }
  places[row] = place;
}

/* Copies the right half out. Launch at least size x size. */
__kernel void extract (int size, int side, __global const ELEMENT *work, int work_row_step,
                       __global const int *places,
                       __global ELEMENT *inverse, int inverse_row_step, int inverse_column_step)
{
  const int column = get_global_id (0), row = get_global_id (1);
  if (row >= size || column >= size)
    return;

  const ELEMENT cell = work[row * work_row_step + side + places[column]];
  inverse[row * inverse_row_step + column * inverse_column_step] = cell;
}
