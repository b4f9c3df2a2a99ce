/* Adds one to each cell of a matrix, which lies in its buffer row after row. Launch width x height. */
__kernel void add_one (int height, int width, __global const int *in, __global int *out)
{
  const int column = get_global_id (0);
  const int row = get_global_id (1);
  const int index = row * width + column;

  if (row < height && column < width)
    out[index] = in[index] + 1;
}
