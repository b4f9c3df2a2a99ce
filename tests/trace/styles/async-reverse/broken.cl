#define N 16

__kernel void reverse_rows(__global const int *in, __global int *out)
{
    __local int row[N], flipped[N];
    const size_t base = get_group_id(0) * N;

    event_t loaded = async_work_group_copy(row, in + base, sizeof(row), 0);
    wait_group_events(1, &loaded);

    flipped[N - 1 - get_local_id(0)] = row[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);

    event_t stored = async_work_group_copy(&out[base], flipped, N, 0);
    wait_group_events(1, &stored);
}
