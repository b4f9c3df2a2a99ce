/* Gauss-Jordan elimination without pivoting: one launch for each column, from one pair of matrices into another. */
__kernel void eliminate (int n, int k, __global const float *A, __global const float *X, __global float *A_next,
                         __global float *X_next)
{
  const int column = get_global_id (0), row = get_global_id (1);
  const float pivot = A[k * n + k];
  const float factor = row == k ? 1 - 1 / pivot : A[row * n + k] / pivot;

  A_next[row * n + column] = A[row * n + column] - factor * A[k * n + column];
  X_next[row * n + column] = X[row * n + column] - factor * X[k * n + column];
}
