/* Adds up each row, one work-item per row. The host chooses the type: build with -D ELEMENT=int,
 * -D ELEMENT=float, and so on. */
__kernel void sum_rows (int columns, __global const ELEMENT *values, __global ELEMENT *sums)
{
  const int row = get_global_id (0);
  ELEMENT sum = 0;

  for (int column = 0; column < columns; column++)
    sum += values[row * columns + column];
  sums[row] = sum;
}
