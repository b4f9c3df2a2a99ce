typedef float2 cplx;
#define MUL(a, b) (cplx)((a).x * (b).x - (a).y * (b).y, (a).x * (b).y + (a).y * (b).x)

__kernel void fft_radix2(__global const cplx *x, __global cplx *y, int half_n, int p)
{
  int i = get_global_id(0), k = i & (p - 1);
  float c, s = sincos(-M_PI_F * k / p, &c);
  cplx twiddle = (cplx)(c, s);

  x += i;
  y += (i << 1) - k;
  cplx u0 = x[0], u1 = MUL(x[half_n], twiddle);
  y[0] = u0 + u1;
  y[p] = u0 - u1;
}
