/* C = A B, one work-item per cell of C. A's rows are `inner` long, B's and C's `width`. */
__kernel void multiply (int inner, int width, __global const int *A, __global const int *B, __global int *C)
{
  const int column = get_global_id (0);
  const int row = get_global_id (1);
  int sum = 0;

  for (int k = 0; k < inner; k++)
    sum += A[row * inner + k] * B[k * width + column];
  C[row * inner + column] = sum;
}
