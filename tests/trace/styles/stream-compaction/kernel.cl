__kernel void keep_positive(__global const int* values, __global int* kept, __global int* n_kept) {
    const int v = values[get_global_id(0)];
    if (v > 0) kept[atomic_inc(n_kept)] = v;
}

// The order of the kept values differs from run to run; their sum does not.
__kernel void checksum(__global const int* kept, __global const int* n_kept, __global int* sum) {
    *sum = 0;
    for (int i = *n_kept; i-- > 0;) *sum += kept[i];
}
