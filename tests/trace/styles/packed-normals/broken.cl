__kernel void normalize_all(__global const float *xyz, __global float *unit, __global float *whole)
{
    const size_t i = get_global_id(0);
    const float3 v = vload3(i, xyz);

    ((__global float3 *)unit)[i] = normalize(v);
    fract(length(v) + 0.5f, &whole[i]);
}
