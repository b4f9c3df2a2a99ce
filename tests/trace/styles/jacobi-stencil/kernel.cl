#define AT(x, y) ((y) * nx + (x))

__kernel void jacobi(__global const float* u, __global float* unew, const int nx, const int ny) {
  const int i = get_global_id(0);
  const int j = get_global_id(1);
  const bool boundary = i == 0 || j == 0 || i == nx - 1 || j == ny - 1;

  unew[AT(i, j)] = boundary ? u[AT(i, j)]
                            : 0.25f * (u[AT(i - 1, j)] + u[AT(i + 1, j)] +
                                       u[AT(i, j - 1)] + u[AT(i, j + 1)]);
}
