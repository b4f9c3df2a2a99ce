/* Inverts a matrix. Unless it is given an argument, it takes the matrix's size from its handle. */
#include "common.h"

#define N 3

int
main (int argc, char **argv __attribute__ ((unused)))
{
  float matrix[N * N] = { 4, 1, 2, 1, 5, 1, 2, 1, 6 }, inverse[N * N] = { 1, 0, 0, 0, 1, 0, 0, 0, 1 };
  const size_t global[] = { N, N };
  const int n = N;

  start_opencl ();
  cl_kernel kernel = clCreateKernel (build_file ("invert.cl", "", NULL), "eliminate", NULL);
  cl_mem a = make_buffer (0, argc > 1 ? sizeof matrix : sizeof (cl_mem), NULL);
  cl_mem x = make_buffer (0, sizeof inverse, inverse);

  clEnqueueWriteBuffer (queue, a, CL_TRUE, 0, sizeof matrix, matrix, 0, NULL, NULL);
  for (int k = 0; k < N; k++)
    {
      cl_mem a_next = make_buffer (0, sizeof matrix, NULL), x_next = make_buffer (0, sizeof matrix, NULL);

      clSetKernelArg (kernel, 0, sizeof n, &n);
      clSetKernelArg (kernel, 1, sizeof k, &k);
      clSetKernelArg (kernel, 2, sizeof a, &a);
      clSetKernelArg (kernel, 3, sizeof x, &x);
      clSetKernelArg (kernel, 4, sizeof a_next, &a_next);
      clSetKernelArg (kernel, 5, sizeof x_next, &x_next);
      clEnqueueNDRangeKernel (queue, kernel, 2, NULL, global, NULL, 0, NULL, NULL);
      clReleaseMemObject (a);
      clReleaseMemObject (x);
      a = a_next;
      x = x_next;
    }
  clEnqueueReadBuffer (queue, x, CL_TRUE, 0, sizeof inverse, inverse, 0, NULL, NULL);
  printf ("the inverse starts with %.4f\n", inverse[0]);
  return 0;
}
