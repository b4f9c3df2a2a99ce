void atomicAddFloat(volatile __global float *address, float amount)
{
    union { unsigned int u32; float f32; } next, expected, current;
    current.f32 = *address;
    do {
        expected.f32 = current.f32;
        next.f32 = expected.f32 + amount;
        current.u32 = atomic_cmpxchg((volatile __global unsigned int *)address, expected.u32, next.u32);
    } while (current.u32 != expected.u32);
}

__kernel void sdot(__global const float *a, __global const float *b, __global float *result)
{
    __local float products[8];
    products[get_local_id(0)] = a[get_global_id(0)] * b[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;

    float sum = 0.f;
    for (int i = 0; i < 8; ++i) sum += products[i];
    *result += sum;
}
