/* The inverse by Gauss-Jordan elimination with partial pivoting. Row operations turn the work matrix [A
 * | I] into [I | inverse], one column at a time.
 *
 * Each column takes two launches, `pivot` and `eliminate`, because groups cannot wait for each other
 * within one. Every column goes through the whole matrix for one multiplication a cell, so memory sets
 * the pace. */
#ifndef ELEMENT
#define ELEMENT float
#endif
#ifndef GROUP
#define GROUP 64
#endif

#include "augment.clh"
#include "largest.clh"

/* Swaps the row with the largest cell in column k up into row k, and divides it by that cell. Saves the
 * column in `factors`, since elimination will overwrite it. Launch one group. */
__attribute__ ((reqd_work_group_size (GROUP, 1, 1)))
__kernel void pivot (int size, int k, __global ELEMENT *work, int work_row_step,
                     __global ELEMENT *factors)
{
  __local ELEMENT magnitudes[GROUP];
  __local int rows[GROUP];
  const int id = get_local_id (0);
  ELEMENT largest = 0;
  int best = k;

  for (int row = k + id; row < size; row += GROUP)
    {
      const ELEMENT magnitude = fabs (work[row * work_row_step + k]);
      best = magnitude > largest ? row : best;
      largest = fmax (largest, magnitude);
    }
  best = choose_largest (largest, best, magnitudes, rows);

  for (int row = id; row < size; row += GROUP)
    {
      const int before_swap = row == k ? best : row == best ? k : row;
      factors[row] = work[before_swap * work_row_step + k];
    }
  barrier (CLK_GLOBAL_MEM_FENCE); /* the column is saved before the swap changes it */

  const ELEMENT divisor = factors[k];
  for (int column = k + id; column < 2 * size; column += GROUP)
    {
      const ELEMENT rising = work[best * work_row_step + column];
      work[best * work_row_step + column] = work[k * work_row_step + column];
      work[k * work_row_step + column] = rising / divisor;
    }
}

/* Subtracts from every other row the multiple of row k that clears its cell in column k. The columns
 * before that are finished. Launch at least (2 * size - k) x size. */
__kernel void eliminate (int size, int k, __global ELEMENT *work, int work_row_step,
                         __global const ELEMENT *factors)
{
  const int column = k + get_global_id (0), row = get_global_id (1);
  if (column >= 2 * size || row >= size || row == k)
    return;

  const ELEMENT factor = factors[row];
  const ELEMENT pivot_row_cell = work[k * work_row_step + column];
  work[row * work_row_step + column] -= factor * pivot_row_cell;
}

/* Copies the right half out. Launch at least size x size. */
__kernel void extract (int size, __global const ELEMENT *work, int work_row_step,
                       __global ELEMENT *inverse, int inverse_row_step, int inverse_column_step)
{
  const int column = get_global_id (0), row = get_global_id (1);
  if (row >= size || column >= size)
    return;

  const ELEMENT cell = work[row * work_row_step + size + column];
  inverse[row * inverse_row_step + column * inverse_column_step] = cell;
}
