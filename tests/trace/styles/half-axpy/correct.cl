// Storage is fp16 and arithmetic fp32, so cl_khr_fp16 is not needed.
__kernel void haxpy(int n, float alpha, __global const half *x, __global half *y) {
    int v = get_global_id(0);
    if (4 * v + 3 < n) {
        float4 r = alpha * vload_half4(v, x) + vload_half4(v, y);
        vstore_half4_rte(r, v, y);
    } else {
        for (int i = 4 * v; i < n; i++)
            vstore_half(alpha * vload_half(i, x) + vload_half(0, y + i), i, y);
    }
}
