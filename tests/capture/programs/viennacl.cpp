// ViennaCL pads its matrices. The argument chooses a kernel of the program's own that ignores that ("dense")
// or knows it ("padded"), or the library's product and norms ("library").
#define VIENNACL_WITH_OPENCL
#include <viennacl/linalg/norm_1.hpp>
#include <viennacl/linalg/norm_2.hpp>
#include <viennacl/linalg/norm_frobenius.hpp>
#include <viennacl/linalg/norm_inf.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/matrix.hpp>

#include <iostream>

static const char *const source =
    "__kernel void dense (uint n, __global const float *A, __global const float *B, __global float *C)\n"
    "{\n"
    "  const uint column = get_global_id (0), row = get_global_id (1);\n"
    "  float sum = 0;\n"
    "  for (uint k = 0; k < n; k++)\n"
    "    sum += A[row * n + k] * B[k * n + column];\n"
    "  C[row * n + column] = sum;\n"
    "}\n"
    "__kernel void padded (uint n, uint stride, __global const float *A, __global const float *B,\n"
    "                      __global float *C)\n"
    "{\n"
    "  const uint column = get_global_id (0), row = get_global_id (1);\n"
    "  float sum = 0;\n"
    "  for (uint k = 0; k < n; k++)\n"
    "    sum += A[row * stride + k] * B[k * stride + column];\n"
    "  C[row * stride + column] = sum;\n"
    "}\n";

using Matrix = viennacl::matrix<float>;

static void
use_library (const Matrix &a, const Matrix &b, Matrix &c)
{
  viennacl::vector<float> v = viennacl::scalar_vector<float> (1000, -2);
  const float norms[] = { viennacl::linalg::norm_1 (v), viennacl::linalg::norm_2 (v),
                          viennacl::linalg::norm_inf (v), viennacl::linalg::norm_frobenius (a) };

  c = viennacl::linalg::prod (a, b);
  for (const float norm : norms)
    std::cout << norm << '\n';
}

static void
use_own_kernel (const std::string &name, cl_uint n, Matrix &a, Matrix &b, Matrix &c)
{
  auto &kernel = viennacl::ocl::current_context ().add_program (source, "own").get_kernel (name);

  for (unsigned dimension = 0; dimension < 2; dimension++)
    {
      kernel.global_work_size (dimension, n);
      kernel.local_work_size (dimension, 1);
    }
  if (name == "dense")
    viennacl::ocl::enqueue (kernel (n, a, b, c));
  else
    viennacl::ocl::enqueue (kernel (n, cl_uint (a.internal_size2 ()), a, b, c));
}

int
main (int argc, char **argv)
try
  {
    const std::string mode = argc > 1 ? argv[1] : "library";
    const cl_uint n = argc > 2 ? std::stoi (argv[2]) : 3;
    std::vector<std::vector<float> > cells (n, std::vector<float> (n));
    Matrix a (n, n), b (n, n), c (n, n);

    for (cl_uint i = 0; i < n * n; i++)
      cells[i / n][i % n] = float (i % 10 + 1);
    viennacl::copy (cells, a);
    viennacl::copy (cells, b);
    if (mode == "library")
      use_library (a, b, c);
    else
      use_own_kernel (mode, n, a, b, c);
    viennacl::copy (c, cells);
    std::cout << "the product starts with " << cells[0][0] << '\n';
    return 0;
  }
catch (const std::exception &error)
  {
    std::cerr << error.what () << '\n';
    return 1;
  }
