#define BINS 16

kernel void histogram(global const uchar *pixels, uint count, volatile global uint *result)
{
    local uint bins[BINS];

    for (uint b = get_local_id(0); b < BINS; b += get_local_size(0))
        bins[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
        atomic_inc(&bins[pixels[i] >> 4]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint b = get_local_id(0); b < BINS; b += get_local_size(0))
        if (bins[b])
            atomic_add(result + b, bins[b]);
}
