/* Kernels in many styles, written as their users would write them. Each folder of styles/ holds a correct
 * case, which must come out clean, and a broken one, whose note says what is wrong. The expected values
 * were worked out with NumPy; the kinds and lines are model-labelled. */
#include "cls-case-file.h"
#include "cls-test-check.h"

#define ENDLESS_LOOP_TIMEOUT 2.0

typedef struct
{
  const char *name;
  ClsKind kind;
  int lines[3]; /* any of them is right; none where the finding needs no line */
} Style;

static const Style styles[] = {
  { "jacobi-stencil", CLS_KIND_RACE, { 8, 9, 10 } },
  { "blelloch-scan", CLS_KIND_BARRIER_DIVERGENCE, { 19 } },
  { "local-histogram", CLS_KIND_UNINITIALIZED_READ, { 8 } },
  { "bitonic-sort", CLS_KIND_RACE, { 3, 5 } },
  { "radix-sort", CLS_KIND_OUT_OF_BOUNDS, { 9 } },
  { "constant-convolution", CLS_KIND_OUT_OF_BOUNDS, { 18 } },
  { "halo-convolution", CLS_KIND_UNINITIALIZED_READ, { 21 } },
  { "sparse-product", CLS_KIND_OUT_OF_BOUNDS, { 18 } },
  { "n-body", CLS_KIND_RACE, { 15, 18 } },
  { "particle-structs", CLS_KIND_OUT_OF_BOUNDS, { 9 } },
  { "pixel-swizzles", CLS_KIND_UNWRITTEN_OUTPUT, { 0 } },
  { "half-axpy", CLS_KIND_OUT_OF_BOUNDS, { 5 } },
  { "async-reverse", CLS_KIND_OUT_OF_BOUNDS, { 8 } },
  { "volume-laplacian", CLS_KIND_OUT_OF_BOUNDS, { 7 } },
  { "median-filter", CLS_KIND_OUT_OF_BOUNDS, { 6 } },
  { "in-place-axpby", CLS_KIND_ACCESS_VIOLATION, { 9, 5 } },
  { "float-atomic-dot", CLS_KIND_RACE, { 21 } },
  { "row-softmax", CLS_KIND_NOT_FINITE, { 9 } },
  { "nearest-centroid", CLS_KIND_UNINITIALIZED_READ, { 16 } },
  { "floyd-warshall", CLS_KIND_RACE, { 9, 13 } },
  { "stockham-fft", CLS_KIND_OUT_OF_BOUNDS, { 12 } },
  { "stream-compaction", CLS_KIND_UNINITIALIZED_READ, { 3 } },
  { "crc-table", CLS_KIND_OUT_OF_BOUNDS, { 15 } },
  { "pointer-jumping", CLS_KIND_BARRIER_DIVERGENCE, { 18 } },
  { "binary-search", CLS_KIND_TIMEOUT, { 0 } },
  { "packed-normals", CLS_KIND_OUT_OF_BOUNDS, { 6 } },
};

static ClsReport *
check (const Style *style, const char *file, double timeout)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "trace", "styles", style->name, file, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (ClsCase) kase = cls_case_load (path, &error);
  g_autofree char *text = NULL;
  ClsReport *report;

  g_assert_no_error (error);
  report = test_check (kase, &(ClsRunOptions){ .timeout = timeout });

  text = cls_report_to_text (report, FALSE);
  g_test_message ("%s", text);
  return report;
}

static gboolean
is_expected (const ClsFinding *finding, const Style *style)
{
  gboolean on_line = style->lines[0] == 0;

  for (gsize i = 0; i < G_N_ELEMENTS (style->lines) && style->lines[i] != 0; i++)
    on_line = on_line || finding->line == style->lines[i]
              || cls_finding_get_other_side (finding).line == style->lines[i];
  return finding->kind == style->kind && on_line;
}

static void
test_correct (gconstpointer style)
{
  g_autoptr (ClsReport) report = check (style, "correct.clcase", 0);

  g_assert_cmpuint (cls_report_count (report, CLS_SEVERITY_ERROR), ==, 0);
  g_assert_cmpuint (cls_report_count (report, CLS_SEVERITY_WARNING), ==, 0);
  g_assert_cmpuint (report->comparisons->len, >, 0);
}

static void
test_broken (gconstpointer data)
{
  const Style *style = data;
  g_autoptr (ClsReport) report =
      check (style, "broken.clcase", style->kind == CLS_KIND_TIMEOUT ? ENDLESS_LOOP_TIMEOUT : 0);
  gboolean found = FALSE;

  for (guint i = 0; i < report->findings->len; i++)
    found = found || is_expected (cls_report_get_finding (report, i), style);
  g_assert_true (found);
  g_assert_cmpuint (cls_report_count (report, CLS_SEVERITY_ERROR), >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (styles); i++)
    {
      g_autofree char *correct = g_strdup_printf ("/styles/%s/correct-is-clean", styles[i].name);
      g_autofree char *broken = g_strdup_printf ("/styles/%s/broken-is-found", styles[i].name);

      g_test_add_data_func (correct, &styles[i], test_correct);
      g_test_add_data_func (broken, &styles[i], test_broken);
    }
  return g_test_run ();
}
