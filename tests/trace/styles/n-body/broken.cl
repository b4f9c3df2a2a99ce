float3 pull(float4 self, float4 other, float softening)
{
    float3 r = other.xyz - self.xyz;
    float inv = rsqrt(dot(r, r) + softening);
    return r * (other.w * inv * inv * inv);
}

kernel void accelerate(global const float4* bodies, global float4* acc, float softening, local float4* cache)
{
    size_t lid = get_local_id(0), tile_size = get_local_size(0);
    float4 me = bodies[get_global_id(0)];
    float3 a = (float3)(0.0f);

    for (size_t tile = 0; tile < get_num_groups(0); ++tile) {
        cache[lid] = bodies[tile * tile_size + lid];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (size_t j = 0; j < tile_size; )
            a += pull(me, cache[j++], softening);
    }
    acc[get_global_id(0)] = (float4)(a, 0.0f);
}
