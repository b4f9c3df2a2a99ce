__kernel void laplace3d(__global const int* f, __global int* lap, int NX, int NY)
{
  const long sy = NX, sz = (long) NX*NY;
  const long at = get_global_id(2)*sz + get_global_id(1)*sy + get_global_id(0);
  __global const int* c = f + at;

  lap[at] = c[-1] + c[1] + c[-sy] + c[sy] + c[-sz] + c[sz] - 6 * *c;
}
