/* Takes one argument of each form that a case can give. */
__kernel void multiply (__global const float *a, __global const float *b, __global float *c, int n, float scale,
                        __local float *tile, float one, __global float *nothing, __global uchar *part)
{
}
