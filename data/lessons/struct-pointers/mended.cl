/* C = A + B, one work-item per cell. */
__kernel void add (__global const int *A, __global const int *B, __global int *C)
{
  const int i = get_global_id (0);

  C[i] = A[i] + B[i];
}
