/* Transposes a matrix, one work-item per cell. The launch is rounded up to whole groups. */
__kernel void transpose (int rows, int columns, __global const int *in, __global int *out)
{
  const int column = get_global_id (0);
  const int row = get_global_id (1);

  if (row < rows && column < columns)
    out[column * rows + row] = in[row * columns + column];
}
