/* One press of Run works for an ordinary kernel: the guessed case is clean for a correct one, and shows the
 * mistake of a broken one. */
#include "cls-case-syntax.h"
#include "cls-guess.h"
#include "cls-report.h"

#define ABC "global const float *A, global const float *B, global float *C"
#define IDS "int row = get_global_id(1), col = get_global_id(0);"

typedef struct
{
  const char *name, *source;
  const char *shapes, *expectation; /* as guessed */
  gboolean is_broken;
} Sample;

static const Sample samples[] = {
  { "guarded-product",
    "kernel void f(int M, int N, int K, " ABC ") {" IDS "if (row >= M || col >= N) return; float s = 0;"
    "for (int k = 0; k < K; k++) s += A[row * K + k] * B[k * N + col]; C[row * N + col] = s; }",
    "6x5 5x8 6x8", "product A B", FALSE },
  { "wrong-stride",
    "kernel void f(int M, int N, int K, " ABC ") {" IDS "float s = 0;"
    "for (int k = 0; k < K; k++) s += A[row * N + k] * B[k * N + col]; C[row * N + col] = s; }",
    "6x5 5x8 6x8", "product A B", TRUE },
  { "column-major",
    "kernel void gemm(int M, int N, int K, " ABC
    ") { int r = get_global_id(0), c = get_global_id(1); float s = 0;"
    "for (int k = 0; k < K; k++) s += A[k * M + r] * B[c * K + k]; C[c * M + r] = s; }",
    "8x5 5x6 8x6", "product A B", FALSE },
  { "square",
    "kernel void mmul(const int n, " ABC ") { int i = get_global_id(0), j = get_global_id(1), k; float t = 0;"
    "for (k = 0; k < n; k++) t += A[i * n + k] * B[k * n + j]; C[i * n + j] = t; }",
    "8x6 6x6 8x6", "product A B", FALSE },
  { "widths",
    "kernel void matrixMul(" ABC ", int wA, int wB) {" IDS "float v = 0; for (int k = 0; k < wA; ++k) {"
    "float a = A[row * wA + k], b = B[k * wB + col]; v += a * b; } C[row * wB + col] = v; }",
    "6x5 5x8 6x8", "product A B", FALSE },
  { "flattened",
    "kernel void f(" ABC
    ", int rows, int cols, int inner) { int id = get_global_id(0), r = id / cols, c = id % cols;"
    "float s = 0; for (int k = 0; k < inner; k++) s += A[r * inner + k] * B[k * cols + c]; C[id] = s; }",
    "6x5 5x8 6x8", "product A B", FALSE },
  { "row-each",
    "kernel void mmul(int n, " ABC
    ") { int i = get_global_id(0); if (i < n) for (int j = 0; j < n; j++) { float t = 0;"
    "for (int k = 0; k < n; k++) t += A[i * n + k] * B[k * n + j]; C[i * n + j] = t; } }",
    "8x8 8x8 8x8", "product A B", FALSE },
  { "tiled",
    "#define T 4\nkernel void matmul(int M, int N, int K, " ABC ") { local float a[T][T], b[T][T];"
    "int x = get_local_id(0), y = get_local_id(1), col = T * get_group_id(0) + x, row = T * get_group_id(1) "
    "+ y;"
    "float s = 0; for (int t = 0; t < K / T; t++) { a[y][x] = A[row * K + t * T + x]; b[y][x] = B[(t * T + "
    "y) * N + col];"
    "barrier(CLK_LOCAL_MEM_FENCE); for (int k = 0; k < T; k++) s += a[y][k] * b[k][x]; "
    "barrier(CLK_LOCAL_MEM_FENCE); }"
    "C[row * N + col] = s; }",
    "12x16 16x8 12x8", "product A B", FALSE },
  { "matrix-vector",
    "kernel void f(" ABC ", int n) { int i = get_global_id(0); float s = 0;"
    "for (int j = 0; j < n; j++) s += A[i * n + j] * B[j]; C[i] = s; }",
    "8x6 6x1 8x1", "product A B", FALSE },
  { "transpose",
    "kernel void f(global const int *in, global int *out, int w, int h) {" IDS
    "out[col * h + row] = in[row * w + col]; }",
    "6x8 8x6", "transpose in", FALSE },
  { "vector-add",
    "kernel void f(" ABC ", uint n) { size_t i = get_global_id(0); if (i < n) C[i] = A[i] + B[i]; }",
    "1x32 1x32 1x32", "add A B", FALSE },
  { "fixed-width", "kernel void f(global float *a) {" IDS "a[row * 10 + col] += 1; }", "8x10", NULL, FALSE },
  { "tree-sum",
    "kernel void sum(global const int *in, global int *out, local int *s) { int l = get_local_id(0);"
    "s[l] = in[get_global_id(0)]; for (int d = get_local_size(0) / 2; d > 0; d /= 2) { "
    "barrier(CLK_LOCAL_MEM_FENCE);"
    "if (l < d) s[l] += s[l + d]; } if (l == 0) out[get_group_id(0)] = s[0]; }",
    "1x64 1x4", "partial-sums in", FALSE },
};

static ClsEngine *engine;

static char *
describe_shapes (const ClsCase *kase)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < kase->buffers->len; i++)
    g_string_append_printf (text, "%s%zux%zu", i > 0 ? " " : "", cls_case_get_buffer (kase, i)->layout.rows,
                            cls_case_get_buffer (kase, i)->layout.columns);
  return g_string_free (text, FALSE);
}

static void
test_sample (gconstpointer data)
{
  const Sample *sample = data;
  g_autoptr (ClsCase) bare = cls_case_new ();
  g_autoptr (ClsCase) kase = NULL;
  g_autoptr (ClsProgram) program = NULL;
  g_autoptr (ClsReport) report = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *shapes = NULL, *expectation = NULL;

  cls_case_add_source (bare, "kernel.cl", sample->source);
  program = cls_engine_read_source (engine, bare, 0, NULL, NULL, &error);
  g_assert_no_error (error);
  kase = cls_guess_case (bare, program, NULL);
  shapes = describe_shapes (kase);
  if (kase->expectations->len > 0)
    expectation = cls_expectation_to_string (cls_case_get_expectation (kase, 0), kase);
  g_assert_cmpstr (shapes, ==, sample->shapes);
  g_assert_cmpstr (expectation, ==, sample->expectation);
  g_assert_true (cls_guess_still_fits (cls_case_get_launch (kase, 0), program));

  report = cls_check (engine, kase, NULL, NULL, &error);
  g_assert_no_error (error);
  g_assert_cmpint (cls_report_count (report, CLS_SEVERITY_ERROR) > 0, ==, sample->is_broken);
}

int
main (int argc, char **argv)
{
  int status;

  g_test_init (&argc, &argv, NULL);
  engine = cls_engine_new (cls_device_choose (NULL, NULL));
  for (guint i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      g_autofree char *path = g_strconcat ("/guess/", samples[i].name, NULL);

      g_test_add_data_func (path, &samples[i], test_sample);
    }
  status = g_test_run ();
  cls_engine_unref (engine);
  return status;
}
