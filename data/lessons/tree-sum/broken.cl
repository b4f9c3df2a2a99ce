/* Each group adds up its values in a tree, and leaves one partial sum for the host. */
__kernel void sum (__global const int *values, __global int *partials, __local int *tree)
{
  const int place = get_local_id (0);

  tree[place] = values[get_global_id (0)];
  barrier (CLK_LOCAL_MEM_FENCE); /* every leaf is in place */

  for (int step = get_local_size (0) / 2; step > 0; step /= 2)
    {
      if (place < step)
        tree[place] += tree[place + step];
      barrier (CLK_LOCAL_MEM_FENCE); /* this level is done before the next reads it */
    }

  if (place == 0)
    partials[get_group_id (0)] = tree[0];
}
