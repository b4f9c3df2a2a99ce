/* Adds the single row B to each row of A, one work-item per cell. Dimension 0 runs along a row. */
__kernel void add (int rows, int columns, __global const int *A, __global const int *B, __global int *C)
{
  const int column = get_global_id (0);
  const int row = get_global_id (1);

  if (row < rows && column < columns)
    C[row * columns + column] = A[row * columns + column] + B[column];
}
