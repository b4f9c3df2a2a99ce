__kernel void normalize_all(__global const float *xyz, __global float *unit, __global float *whole)
{
    const size_t i = get_global_id(0);
    const float3 v = vload3(i, xyz);

    vstore3(normalize(v), i, unit);
    fract(length(v) + 0.5f, &whole[i]);
}
