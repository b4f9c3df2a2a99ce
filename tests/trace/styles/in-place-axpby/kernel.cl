#define DEFINE_AXPBY(T)                                                          \
  kernel void axpby_##T(T a, global const T *x, T b, global const T *y, global T *z) \
  {                                                                              \
    const size_t i = get_global_id(0);                                           \
    z[i] = a * x[i] + b * y[i];                                                  \
  }

DEFINE_AXPBY(float)
DEFINE_AXPBY(long)
