/* Causes from the command line, and a seeded slice of the mutation benchmark. */
#include "cls-test-shell.h"

#define CLI "\"$CLSCOPE_CLI\" "
#define MUTATIONS "/usr/bin/python3 \"$G_TEST_SRCDIR/benchmarks/mutations.py\" --cli " CLI

static TestFolder *
folder_with_case (const char *global)
{
  TestFolder *folder = test_folder_new ();
  g_autofree char *text = g_strdup_printf ("[case]\nformat = 1\n"
                                           "[buffer A]\ntype = int\nshape = 2x3\ndata = iota\n"
                                           "[buffer B]\ntype = int\nshape = 2x3\n"
                                           "[launch run]\nsource = copy.cl\nkernel = copy\nglobal = %s\n"
                                           "args = A, B, int 6\n[expect]\nB = copy A\n",
                                           global);

  test_folder_write (folder, "copy.clcase", text);
  test_folder_write (folder, "copy.cl",
                     "kernel void copy (global const int *a, global int *b, int n)\n"
                     "{\n  int i = get_global_id (0);\n  if (i <= n)\n    b[i] = a[i];\n}\n");
  return folder;
}

static void
test_writes_the_mended_case (void)
{
  g_autoptr (TestFolder) folder = folder_with_case ("8");

  test_shell_assert (folder, 1, "+  if (i < n)", CLI "check copy.clcase --fix-to new/folder");
  test_shell_assert (folder, 0, "No errors", CLI "check new/folder/copy.clcase");
  test_shell_assert (folder, 0, "i <= n", "cat copy.cl");
}

static void
test_never_writes_over_the_case (void)
{
  g_autoptr (TestFolder) folder = folder_with_case ("8");

  test_shell_assert (folder, 2, "other than the case's own",
                     "ln -s . here && " CLI "check copy.clcase --fix-to here");
}

static void
test_says_when_there_is_no_fix (void)
{
  g_autoptr (TestFolder) folder = folder_with_case ("6");

  test_shell_assert (folder, 0, "no fix to write", CLI "check copy.clcase --fix-to out && test ! -e out");
}

static void
test_lists_formulas (void)
{
  g_autoptr (TestFolder) folder = folder_with_case ("6");

  test_shell_assert (folder, 0, "copy.cl:5: B is written at i. [layout: 3·row + column]",
                     CLI "formulas copy.clcase");
  test_shell_assert (folder, 0, "\"formula\" : \"i\"", CLI "formulas copy.clcase --json");
}

static void
test_names_planted_causes (void)
{
  g_autoptr (TestFolder) folder = test_folder_new ();

  test_shell_assert (folder, 0, "| all | 12 |", MUTATIONS "--slice 12 --right 0.8 --line 0.8 --wrong 0.1");
}

/* Each of these has a rival change that also comes out right, or a trap for the search itself. */
static void
test_names_a_misleading_cause (gconstpointer mistake)
{
  g_autoptr (TestFolder) folder = test_folder_new ();
  g_autofree char *command =
      g_strdup_printf (MUTATIONS "--only '^%s ' --right 1 --line 1", (const char *) mistake);

  test_shell_assert (folder, 0, "| all | 1 | 1 |", command);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/fix-to/writes-the-mended-case", test_writes_the_mended_case);
  g_test_add_func ("/fix-to/never-writes-over-the-case", test_never_writes_over_the_case);
  g_test_add_func ("/fix-to/says-when-there-is-no-fix", test_says_when_there_is_no_fix);
  g_test_add_func ("/formulas/lists-each-access", test_lists_formulas);
  g_test_add_func ("/mutations/names-planted-causes", test_names_planted_causes);
  g_test_add_data_func ("/mutations/chooses-between-ids-on-one-build", "product-ragged-2.0",
                        test_names_a_misleading_cause);
  g_test_add_data_func ("/mutations/distrusts-a-lucky-maximum", "packet-max-bug",
                        test_names_a_misleading_cause);
  g_test_add_data_func ("/mutations/mends-a-mistake-made-twice", "heat-steps-edge",
                        test_names_a_misleading_cause);
  g_test_add_data_func ("/mutations/prefers-room-to-a-rare-mutant", "transpose-local-argument-skew",
                        test_names_a_misleading_cause);
  g_test_add_data_func ("/mutations/sees-a-search-without-magnitudes", "solve-batch-signed",
                        test_names_a_misleading_cause);
  return g_test_run ();
}
