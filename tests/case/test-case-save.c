/* A saved case opens anywhere, and saving harms no other file. */
#include "cls-case-file.h"

#include "cls-test-shell.h"

#define LAUNCH(source) "[launch go]\nsource = " source "\nkernel = k\nglobal = 1\n"

static ClsCase *
load (const TestFolder *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autoptr (GError) error = NULL;
  ClsCase *kase = cls_case_load (path, &error);

  g_assert_no_error (error);
  return kase;
}

static void
save (const ClsCase *kase, const TestFolder *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autoptr (GError) error = NULL;

  cls_case_save (kase, path, &error);
  g_assert_no_error (error);
}

static void
assert_prints (const TestFolder *folder, const char *command, const char *expected)
{
  g_autofree char *output = test_shell_expect (folder, 0, "%s", command);

  g_assert_cmpstr (g_strchomp (g_strdelimit (output, "\n", ' ')), ==, expected);
}

static void
assert_files (const TestFolder *folder, const char *expected)
{
  assert_prints (folder, "find . -type f -printf '%P\\n' | LC_ALL=C sort", expected);
}

static void
edit_source (ClsCase *kase, const char *text)
{
  g_free (cls_case_get_source (kase, 0)->text);
  cls_case_get_source (kase, 0)->text = g_strdup (text);
}

static ClsCase *
make_case_in_memory (const char *path, guint64 seed)
{
  ClsCase *kase = cls_case_new ();
  ClsLayout layout = cls_layout_dense (40, 50);
  ClsBuffer *buffer = cls_case_get_buffer (kase, cls_case_add_buffer (kase, "A", CLS_TYPE_FLOAT, &layout));

  buffer->data = CLS_DATA_MATRIX;
  buffer->matrix = cls_generate (CLS_GENERATOR_RANDOM, seed, CLS_TYPE_FLOAT, &layout, NULL);
  cls_case_add_launch (kase, "go", cls_case_add_source (kase, path, "// mine"), "k")->global =
      (ClsRange){ 1, { 1 } };
  return kase;
}

static void
test_case_in_memory (void)
{
  g_autoptr (TestFolder) folder = test_folder_new ();
  g_autoptr (ClsCase) kase = make_case_in_memory ("multiply/tiled.cl", 1), again = NULL;

  save (kase, folder, "x.clcase");
  save (kase, folder, "x.clcase");
  assert_files (folder, "multiply/tiled.cl x-A.npy x.clcase");

  again = load (folder, "x.clcase");
  g_assert_true (
      cls_matrix_equal (cls_case_get_buffer (kase, 0)->matrix, cls_case_get_buffer (again, 0)->matrix));
  g_assert_cmpstr (cls_case_get_source (again, 0)->text, ==, "// mine");
}

static void
test_includes_and_matrices_come_along (void)
{
  g_autoptr (TestFolder) from = test_folder_new (), to = test_folder_new ();
  g_autoptr (ClsCase) kase = NULL, again = NULL;

  test_folder_write (
      from, "cases/a.clcase",
      "[buffer A]\ntype = int\ndata = file ../a.csv\n" LAUNCH ("../src/k.cl") "options = -DN=1 -I ../inc");
  test_folder_write (from, "a.csv", "1,2,3");
  test_folder_write (from, "src/k.cl",
                     "#include \"parts/near.h\"\n  # include <far.h>\n#include \"absent.h\"");
  test_folder_write (from, "src/parts/near.h", "#include \"../k.cl\"\n#include \"nearer.h\"");
  test_folder_write (from, "src/parts/nearer.h", "");
  test_folder_write (from, "src/unused.h", "");
  test_folder_write (from, "inc/far.h", "");

  save (kase = load (from, "cases/a.clcase"), to, "b.clcase");
  assert_files (to, "b.clcase inc/far.h src/k.cl src/parts/near.h src/parts/nearer.h");
  again = load (to, "b.clcase");
  g_assert_cmpstr (cls_case_get_launch (again, 0)->options, ==, "-DN=1 -I inc");
  g_assert_cmpfloat (cls_matrix_get (cls_case_get_buffer (again, 0)->matrix, 0, 2), ==, 3);
}

static void
test_other_files_are_left_alone (void)
{
  g_autoptr (TestFolder) folder = test_folder_new ();
  g_autoptr (ClsCase) kase = make_case_in_memory ("k.cl", 1);

  test_folder_write (folder, "k.cl", "theirs\n");
  test_folder_write (folder, "x-A.npy", "theirs\n");
  save (kase, folder, "x.clcase");
  assert_files (folder, "k.cl x-A-2.npy x-A.npy x-sources/k.cl x.clcase");
  assert_prints (folder, "cat k.cl x-A.npy", "theirs theirs");
}

static void
test_only_a_case_itself_replaces_its_source (void)
{
  g_autoptr (TestFolder) folder = test_folder_new ();
  g_autoptr (ClsCase) kase = NULL;

  test_folder_write (folder, "bug.clcase", "[buffer A]\ntype = int\ndata = file a.csv\n" LAUNCH ("k.cl"));
  test_folder_write (folder, "a.csv", "1,2,3\n");
  test_folder_write (folder, "k.cl", "broken\n");
  edit_source (kase = load (folder, "bug.clcase"), "mended\n");

  save (kase, folder, "fixed.clcase");
  assert_prints (folder, "cat k.cl fixed-sources/k.cl; grep file fixed.clcase",
                 "broken mended data = file a.csv");
  save (kase, folder, "bug.clcase");
  assert_prints (folder, "cat k.cl", "mended");
}

static void
test_nothing_is_written_outside (void)
{
  static const char *const paths[] = { "../victim.cl", "link/victim.cl", "linked.cl", ".hidden/victim.cl",
                                       "a/../../victim.cl" };

  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autoptr (TestFolder) folder = test_folder_new ();
      g_autofree char *text = g_strdup_printf (LAUNCH ("%s"), paths[i]);
      g_autoptr (ClsCase) kase = NULL, again = NULL;

      test_folder_write (folder, "victim.cl", "whole\n");
      test_folder_write (folder, "in/.hidden/victim.cl", "whole\n");
      test_folder_write (folder, "in/x.clcase", text);
      assert_prints (folder, "mkdir in/a; ln -s .. in/link; ln -s ../victim.cl in/linked.cl", "");
      edit_source (kase = load (folder, "in/x.clcase"), "edited\n");

      save (kase, folder, "in/x.clcase");
      assert_prints (folder, "ls; cat victim.cl in/.hidden/victim.cl", "in victim.cl whole whole");
      again = load (folder, "in/x.clcase");
      g_assert_cmpstr (cls_case_get_source (again, 0)->text, ==, "edited\n");
    }
}

static void
test_raw_contents_are_shared (void)
{
  g_autoptr (TestFolder) folder = test_folder_new ();
  g_autoptr (ClsCase) kase = cls_case_new (), again = NULL;
  ClsLayout layout = cls_layout_dense (1, 3);
  g_autoptr (GBytes) raw = g_bytes_new_static ("a\0c", 3), contents = NULL;

  cls_case_get_buffer (kase, cls_case_add_buffer (kase, "A", CLS_TYPE_CHAR, &layout))->raw =
      g_bytes_ref (raw);
  save (kase, folder, "one.clcase");
  save (kase, folder, "two.clcase");
  assert_prints (folder, "ls *.bin | wc -l", "1");

  again = load (folder, "two.clcase");
  contents = cls_buffer_dup_bytes (cls_case_get_buffer (again, 0), NULL);
  g_assert_true (g_bytes_equal (contents, raw));
}

static void
test_what_would_not_open_is_not_saved (void)
{
  g_autoptr (TestFolder) folder = test_folder_new ();
  g_autofree char *path = g_build_filename (folder, "x.clcase", NULL);
  g_autoptr (ClsCase) kase = make_case_in_memory ("k.cl", 1);

  cls_case_add_expectation (kase, 0, CLS_EXPECT_COPY);
  cls_case_add_expectation (kase, 0, CLS_EXPECT_COPY);
  g_assert_false (cls_case_save (kase, path, NULL));
  assert_files (folder, "");
}

static void
test_a_pipe_is_not_waited_for (void)
{
  g_autoptr (TestFolder) folder = test_folder_new ();
  g_autofree char *path = g_build_filename (folder, "x.clcase", NULL);
  g_autoptr (GError) error = NULL;

  test_folder_write (folder, "x.clcase", "[buffer A]\ntype = int\ndata = file pipe");
  assert_prints (folder, "mkfifo pipe", "");
  g_assert_null (cls_case_load (path, &error));
  g_assert_nonnull (strstr (error->message, "not a regular file"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/case/save/case-in-memory", test_case_in_memory);
  g_test_add_func ("/case/save/includes-and-matrices-come-along", test_includes_and_matrices_come_along);
  g_test_add_func ("/case/save/other-files-are-left-alone", test_other_files_are_left_alone);
  g_test_add_func ("/case/save/only-a-case-itself-replaces-its-source",
                   test_only_a_case_itself_replaces_its_source);
  g_test_add_func ("/case/save/nothing-is-written-outside", test_nothing_is_written_outside);
  g_test_add_func ("/case/save/raw-contents-are-shared", test_raw_contents_are_shared);
  g_test_add_func ("/case/save/what-would-not-open-is-not-saved", test_what_would_not_open_is_not_saved);
  g_test_add_func ("/case/load/a-pipe-is-not-waited-for", test_a_pipe_is_not_waited_for);
  return g_test_run ();
}
