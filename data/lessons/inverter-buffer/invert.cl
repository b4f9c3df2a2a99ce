#define MAX_SIZE 8

/* Inverts a small matrix. Each work-item finds one column x of the inverse, by Gauss-Jordan
 * elimination on its own copy of the matrix. Launch n work-items. */
__kernel void invert (const int n, __global const float *matrix, __global float *inverse)
{
  const int column = get_global_id (0);
  float a[MAX_SIZE][MAX_SIZE], x[MAX_SIZE];

  for (int i = 0; i < n; i++)
    {
      for (int j = 0; j < n; j++)
        a[i][j] = matrix[i * n + j];
      x[i] = i == column ? 1 : 0;
    }

  for (int pivot = 0; pivot < n; pivot++)
    for (int i = 0; i < n; i++)
      if (i != pivot)
        {
          const float factor = a[i][pivot] / a[pivot][pivot];

          for (int j = 0; j < n; j++)
            a[i][j] -= factor * a[pivot][j];
          x[i] -= factor * x[pivot];
        }

  for (int i = 0; i < n; i++)
    inverse[i * n + column] = x[i] / a[i][i];
}
