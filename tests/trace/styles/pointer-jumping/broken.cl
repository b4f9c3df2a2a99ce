__kernel void find_roots(__global int *parent)
{
    __local int up[16];
    __local int changed;
    const int v = get_local_id(0);

    up[v] = parent[v];
    for (;;) {
        if (v == 0) changed = 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        const int old = up[v], next = up[old];
        if (next != old) atomic_or(&changed, 1);
        barrier(CLK_LOCAL_MEM_FENCE);

        if (next == old) break;
        up[v] = next;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    parent[v] = up[v];
}
