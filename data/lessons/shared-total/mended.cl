/* Adds every value to one total, which starts at zero. One work-item per value. */
__kernel void sum (__global const int *values, __global int *total)
{
  const int value = values[get_global_id (0)];

  atomic_add (total, value);
}
