__kernel void
spmv_csr(const unsigned int num_rows,
         __global const unsigned int * Ap,
         __global const unsigned int * Aj,
         __global const float * Ax,
         __global const float * x,
         __global float * y)
{
  unsigned int row = get_global_id(0);
  if (row >= num_rows)
    return;

  __global const unsigned int * col = Aj + Ap[row];
  __global const unsigned int * const end = &Aj[Ap[row + 1]];
  __global const float * val = Ax + (col - Aj);
  float dot_product = 0;
  for (; col != end; ++col, ++val)
    dot_product += *val * x[*col];
  y[row] = dot_product;
}
