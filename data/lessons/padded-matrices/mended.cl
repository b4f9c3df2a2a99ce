/* C = A B for n x n matrices, one work-item per cell of C. Rows start `pitch` cells apart. */
__kernel void multiply (int n, int pitch, __global const int *A, __global const int *B, __global int *C)
{
  const int column = get_global_id (0);
  const int row = get_global_id (1);
  int sum = 0;

  for (int k = 0; k < n; k++)
    sum += A[row * pitch + k] * B[k * pitch + column];
  C[row * pitch + column] = sum;
}
