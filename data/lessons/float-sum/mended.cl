/* Stage one: each work-item adds up a run of the values. */
__kernel void sum_runs (int n, __global const float *values, __global long *partials)
{
  const int run = get_global_id (0);
  const int length = (n + get_global_size (0) - 1) / get_global_size (0);
  long sum = 0;

  for (int i = run * length; i < min ((run + 1) * length, n); i++)
    sum += (long) values[i];
  partials[run] = sum;
}

/* Stage two: a single work-item adds up the runs. */
__kernel void sum_partials (int runs, __global const long *partials, __global float *total)
{
  long sum = 0;

  for (int run = 0; run < runs; run++)
    sum += partials[run];
  *total = sum;
}
