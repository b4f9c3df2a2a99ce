inline void order(__local int *a, __local int *b, bool ascending)
{
    if ((*a > *b) == ascending)
    {
        int t = *a; *a = *b; *b = t;
    }
}

__kernel void bitonicSort(__global int *keys, __local int *shared)
{
    const uint id = get_local_id(0), n = get_local_size(0);

    shared[id] = keys[id];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint k = 2; k <= n; k <<= 1)
    {
        for (uint j = k >> 1; j > 0; j >>= 1)
        {
            const uint partner = id ^ j;
            if (partner > id)
                order(&shared[id], shared + partner, (id & k) == 0);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    keys[id] = shared[id];
}
