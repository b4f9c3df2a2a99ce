__kernel void lower_bound(__global const int *sorted, int n, __global const int *needles, __global int *found)
{
    const int needle = needles[get_global_id(0)];
    int lo = 0, hi = n;

    while (lo < hi) {
        const int mid = hadd(lo, hi);
        if (sorted[mid] < needle) lo = mid;
        else hi = mid;
    }
    found[get_global_id(0)] = lo;
}
