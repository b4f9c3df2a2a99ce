typedef struct
{
  __global const int *A, *B;
  __global int *C;
} Operands;

/* C = A + B, one work-item per cell. The host filled in `operands` with its own pointers. */
__kernel void add (__global const Operands *operands)
{
  const int i = get_global_id (0);

  operands->C[i] = operands->A[i] + operands->B[i];
}
