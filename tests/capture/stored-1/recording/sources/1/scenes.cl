/* The host puts two lines */
/* before the file. */
#include <scale.clh>

__kernel void scale (__global const int *in, __global int *out, int shift)
{
  const int i = get_global_id (0);

  out[i] = SCALE (in[i + shift]);
}

__kernel void gather (__global const int *indexes, __global int *out, int step)
{
  const int i = get_global_id (0);

  out[i] += indexes[indexes[i] + step / 10000];
}
