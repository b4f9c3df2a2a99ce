/* Each line that ends in "// N: KIND OBJECT" goes wrong in that way when `fault` is N, and in none at 0. */
typedef struct { char tag; float2 place; } Holed;

__kernel void run (__global const int *a, __global float4 *quads, __global float *c, __global int *again, int fault)
{
  const int i = get_global_id (0);
  __local float4 lanes[8];
  __local float3 triples[8];
  __local Holed holed[8];
  __local int copied[16], *second_half = copied + 8;
  float4 sum = convert_float4 (vload4 (fault == 1 ? 16 : i, a)); // 1: out-of-bounds A
  float whole[2], cosine, sine = sincos (sum.x, &cosine);

  /* One component at a time is no read of the others. */
  lanes[i].x = sum.w;
  lanes[i].s1 = sum.z;
  if (fault != 2)
    lanes[i].hi = sum.lo;
  lanes[i].lo.y += cosine - sine;
  sum += lanes[i].wzyx; // 2: uninitialized-read lanes
  triples[i].x = triples[i].y = triples[i].z = as_float (as_int (sum.x));
  holed[i].tag = 1;
  holed[i].place = triples[i].xy + (&lanes[i])->even;
  Holed mine = holed[i];
  sum.xyz += triples[i] * mine.place.x;

  event_t event = async_work_group_copy (copied, a, fault == 3 ? 17 : 8, 0); // 3: out-of-bounds copied
  event = async_work_group_strided_copy (second_half, a, 8, fault == 4 ? 10 : 2, event); // 4: out-of-bounds A
  if (fault == 5)
    sum.x += copied[i]; // 5: race copied
  wait_group_events (1, &event);
  sum.y += copied[i] + copied[15 - i] + fract (sum.x / 3, &whole[fault == 6 ? 2 : 1]); // 6: out-of-bounds whole
  sum.z += whole[1] + modf (sum.y / 7, c + 56 + i + (fault == 7)) * M_PI_F; // 7: out-of-bounds C

  quads[i] = (float4) (0.0f);
  quads[i] += sum * (float4) (whole[1] + 1);
  quads[i].odd *= sum.even / 3;
  quads[i][i % 4] += sum.x * sum.y;
  vstore_half4 (sum / 64, fault == 8 ? 32 : i, (__global half *) (c + 32)); // 8: out-of-bounds C
  c[48 + i] = vload_half (4 * i, (__global half *) (c + 32));
  if (fault == 9)
    vstore3 (sum.xyz, 0, c + 2 * i); // 9: race C
  if (fault == 10)
    c[48 + i] = sum.x / (fault - 10); // 10: not-finite C
}
