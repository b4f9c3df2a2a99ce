/* CLBlast's GEMM at the sizes M, N and K that are given. A fourth argument makes it take the path of large
 * products, by way of padded copies. */
#include "common.h"

#include <clblast_c.h>

static cl_mem
make_matrix (size_t length)
{
  float *cells = malloc (length * sizeof *cells);

  for (size_t i = 0; i < length; i++)
    cells[i] = (float) (i % 7 + 1);

  cl_mem buffer = make_buffer (CL_MEM_READ_WRITE, length * sizeof *cells, cells);
  free (cells);
  return buffer;
}

int
main (int argc, char **argv)
{
  if (argc < 4)
    return 2;

  const size_t m = strtoul (argv[1], NULL, 10), n = strtoul (argv[2], NULL, 10),
               k = strtoul (argv[3], NULL, 10);
  float first = 0;

  start_opencl ();
  if (argc > 4)
    CLBlastOverrideParameters (device, "GemmRoutine", CLBlastPrecisionSingle, 1,
                               (const char *[]){ "XGEMM_MIN_INDIRECT_SIZE" }, (size_t[]){ 0 });

  cl_mem a = make_matrix (m * k), b = make_matrix (k * n), c = make_matrix (m * n);
  const CLBlastStatusCode status =
      CLBlastSgemm (CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, m, n, k, 1, a, 0, k, b, 0,
                    n, 0, c, 0, n, &queue, NULL);

  clEnqueueReadBuffer (queue, c, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL);
  printf ("the product starts with %g\n", first);
  return status != CLBlastSuccess;
}
