__kernel void floydWarshall(__global uint * dist, const uint numNodes)
{
    const uint x = get_local_id(0);
    const uint y = get_local_id(1);
    uint k = 0;

    do
    {
        uint detour = dist[y * numNodes + k] + dist[k * numNodes + x];

        /* Row k and column k cannot improve in step k, so nobody writes what others read. */
        if (detour < dist[y * numNodes + x])
            dist[y * numNodes + x] = detour;

        barrier(CLK_LOCAL_MEM_FENCE);
    } while (++k < numNodes);
}
