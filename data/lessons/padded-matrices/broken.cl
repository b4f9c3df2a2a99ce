/* C = A B for n x n matrices, one work-item per cell of C. */
__kernel void multiply (int n, __global const int *A, __global const int *B, __global int *C)
{
  const int column = get_global_id (0);
  const int row = get_global_id (1);
  int sum = 0;

  for (int k = 0; k < n; k++)
    sum += A[row * n + k] * B[k * n + column];
  C[row * n + column] = sum;
}
