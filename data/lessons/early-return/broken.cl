#define GROUP 16

/* Each cell minus the one before it, in runs of GROUP cells. The launch is rounded up to whole groups. */
__kernel void differences (int n, __global const int *in, __global int *out)
{
  __local int run[GROUP];
  const int i = get_global_id (0);
  const int place = get_local_id (0);

  if (i >= n)
    return;

  run[place] = in[i];
  barrier (CLK_LOCAL_MEM_FENCE); /* the run is whole before anyone reads a neighbour */

  out[i] = place > 0 ? run[place] - run[place - 1] : run[place];
}
