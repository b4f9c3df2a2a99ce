#ifndef RADIUS
#error define RADIUS
#endif
#define WG 16

__kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void fir(__global const short *signal, __constant short *taps, __global int *filtered, int n)
{
  __local short storage[WG + 2 * RADIUS];
  __local short *tile = storage + RADIUS;
  int g = get_global_id(0), l = get_local_id(0);

  tile[l] = signal[g];
  if (l < RADIUS) {
    tile[l - RADIUS] = g >= RADIUS ? signal[g - RADIUS] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  int acc = 0;
  for (int t = -RADIUS; t <= RADIUS; t++)
    acc += taps[t + RADIUS] * tile[l + t];
  filtered[g] = acc;
}
