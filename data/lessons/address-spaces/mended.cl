int add_up (__global const int *cells, int count)
{
  int sum = 0;

  for (int i = 0; i < count; i++)
    sum += cells[i];
  return sum;
}

/* Adds up each row, one work-item per row. */
__kernel void sum_rows (int columns, __global const int *values, __global int *sums)
{
  const int row = get_global_id (0);

  sums[row] = add_up (values + row * columns, columns);
}
