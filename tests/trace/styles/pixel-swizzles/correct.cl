__kernel void bgra2rgba(__global const uchar4 *src, __global uchar4 *dst, int width)
{
    size_t p = get_global_id(1) * width + get_global_id(0);

    dst[p].s02 = src[p].zx;
    dst[p].y = src[p].lo.y;
    dst[p].hi.s1 = UCHAR_MAX;
}
