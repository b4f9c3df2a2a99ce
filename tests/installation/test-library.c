/* The public library, through its header alone. */
#include "cls-test-shell.h"
#include "clscope.h"

#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClscopeCase, clscope_case_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClscopeMatrix, clscope_matrix_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClscopeReport, clscope_report_free)

static ClscopeDevice *device;

static void
assert_failed (const void *result, const char *reason)
{
  g_assert_null (result);
  if (strstr (clscope_get_error (), reason) == NULL)
    g_assert_cmpstr (clscope_get_error (), ==, reason);
}

static void
test_finds_the_cause (void)
{
  g_autoptr (ClscopeCase) kase = clscope_case_load ("two-by-two");
  g_autoptr (ClscopeReport) report = clscope_check (device, kase, 0);
  const ClscopeFinding *finding = clscope_report_get_finding (report, 0);

  g_assert_false (clscope_report_passed (report));
  g_assert_cmpstr (clscope_finding_get_kind (finding), ==, "out-of-bounds");
  g_assert_cmpstr (clscope_finding_get_severity (finding), ==, "error");
  g_assert_cmpstr (clscope_finding_get_cause (finding), ==, "launch-dimensions");
  g_assert_cmpstr (clscope_finding_get_buffer (finding), ==, "B");
  g_assert_cmpstr (clscope_finding_get_file (finding), ==, "multiply.cl");
  g_assert_cmpint (clscope_finding_get_line (finding), ==, 9);
  g_assert_nonnull (strstr (clscope_finding_get_fix (finding), "2x2"));
  g_assert_nonnull (strstr (clscope_report_get_text (report), clscope_finding_get_message (finding)));
  g_assert_nonnull (strstr (clscope_report_get_json (report), clscope_device_get_name (device)));
}

static void
test_passes_a_correct_case (void)
{
  g_autoptr (ClscopeCase) kase = clscope_case_load ("two-by-two:mended");
  g_autoptr (ClscopeReport) report = clscope_check (device, kase, 0);

  g_assert_true (clscope_report_passed (report));
  g_assert_null (clscope_report_get_finding (report, 0));
}

static void
test_runs_on_saved_matrices (void)
{
  g_autoptr (TestFolder) folder = test_folder_new ();
  g_autofree char *path = g_build_filename (folder, "row.npy", NULL);
  g_autoptr (ClscopeMatrix) row = clscope_matrix_new (1, 2, (const double[]){ 2, 3 });
  g_autoptr (ClscopeMatrix) wide = clscope_matrix_new (2, 3, (const double[]){ 1, 2, 3, 4, 5, 6 });
  g_autoptr (ClscopeMatrix) loaded = clscope_matrix_load (clscope_matrix_save (row, path) ? path : NULL);
  g_autoptr (ClscopeMatrix) product = clscope_run (device, "multiply", "naive", "int", loaded, wide);
  g_autoptr (ClscopeMatrix) largest = clscope_run (device, "max", NULL, NULL, product, NULL);

  g_assert_nonnull (largest);
  g_assert_cmpuint (clscope_matrix_get_rows (product), ==, 1);
  g_assert_cmpuint (clscope_matrix_get_columns (product), ==, 3);
  g_assert_cmpfloat (clscope_matrix_get_cell (product, 0, 1), ==, 19);
  g_assert_true (isnan (clscope_matrix_get_cell (product, 1, 0)));
  g_assert_cmpfloat (clscope_matrix_get_cell (largest, 0, 0), ==, 24);
}

static void
test_chain_keeps_the_first_reason (void)
{
  assert_failed (clscope_check (device, clscope_case_load ("absent.clcase"), 0), "absent.clcase");
  assert_failed (clscope_run (device, "invert", NULL, NULL, clscope_matrix_load ("absent.csv"), NULL),
                 "absent.csv");
  assert_failed (clscope_check (clscope_device_open ("abacus"), NULL, 0), "abacus");
  g_assert_false (clscope_report_passed (NULL));
}

static void
test_refuses_bad_requests (void)
{
  g_autoptr (ClscopeMatrix) ones = clscope_matrix_new (2, 2, (const double[]){ 1, 1, 1, 1 });

  assert_failed (clscope_run (device, "divide", NULL, NULL, ones, ones), "divide");
  assert_failed (clscope_run (device, "multiply", "magic", NULL, ones, ones), "magic");
  assert_failed (clscope_run (device, "multiply", NULL, "quad", ones, ones), "quad");
  assert_failed (clscope_run (device, "invert", NULL, NULL, ones, ones), "takes one matrix");
  assert_failed (clscope_run (device, "invert", NULL, NULL, ones, NULL), "singular");
  assert_failed (clscope_matrix_new (0, 2, (const double[]){ 0 }), "0x2");
}

int
main (int argc, char **argv)
{
  int status;

  g_test_init (&argc, &argv, NULL);
  device = clscope_device_open (NULL);
  g_assert_nonnull (device);

  g_test_add_func ("/library/check/finds-the-cause", test_finds_the_cause);
  g_test_add_func ("/library/check/passes-a-correct-case", test_passes_a_correct_case);
  g_test_add_func ("/library/run/works-on-saved-matrices", test_runs_on_saved_matrices);
  g_test_add_func ("/library/errors/a-chain-keeps-the-first-reason", test_chain_keeps_the_first_reason);
  g_test_add_func ("/library/errors/bad-requests-are-named", test_refuses_bad_requests);
  status = g_test_run ();
  clscope_device_free (device);
  return status;
}
