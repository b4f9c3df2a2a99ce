/* Edits that are made at nodes change the user's own text, and leave a source that still compiles. */
#include "cls-edit.h"
#include "cls-test-parse.h"

static void
assert_result (const GArray *edits, const char *source, const char *expected)
{
  g_autofree char *changed = cls_edits_apply (edits, "k.cl", source);
  g_autoptr (ClsProgram) program = test_parse (changed, NULL, NULL);

  g_assert_cmpstr (changed, ==, expected);
  g_assert_cmpuint (program->errors->len, ==, 0);
}

static void
test_replace_and_remove (void)
{
  const char *source =
      "#define AT(i) a[i * 2]\nkernel void k (global int *a) {\n  AT (1) = AT (3);\n  a[9] = 0;\n}";
  g_autoptr (ClsProgram) program = test_parse (source, NULL, NULL);
  g_autoptr (GArray) edits = cls_edits_new ();

  /* Both uses of the macro ask for the same edit of its body. */
  cls_edits_remove (edits, &test_find_node (program, "a[9]=0")->statement_range);
  cls_edits_replace (edits, &test_find_node (program, "1*2")->token->range, "+");
  cls_edits_replace (edits, &test_find_node (program, "3*2")->token->range, "+");
  cls_edits_replace (edits, &test_find_node (program, "3")->range, "4");
  assert_result (edits, source,
                 "#define AT(i) a[i + 2]\nkernel void k (global int *a) {\n  AT (1) = AT (4);\n}");
}

static void
test_add_statements (void)
{
  const char *source =
      "#define SET(i) if (i) a[i] = 3\n"
      "kernel void k (global int *a) {\n  a[0] = 1;\n  if (a[0])\n    a[1] = 2;\n  SET (2);\n}";
  g_autoptr (ClsProgram) program = test_parse (source, NULL, NULL);
  g_autoptr (GArray) edits = cls_edits_new ();

  g_assert_true (cls_edits_add_before (edits, test_find_node (program, "a[0]=1"), "int x;\nint y;"));
  g_assert_true (cls_edits_add_after (edits, test_find_node (program, "a[1]=2"), "x = 0;"));

  /* Its semicolon stands outside the macro, so no one text spells this statement. */
  g_assert_false (cls_edits_add_after (edits, test_find_node (program, "a[2]=3"), "x = 0;"));
  assert_result (
      edits, source,
      "#define SET(i) if (i) a[i] = 3\nkernel void k (global int *a) {\n  int x;\n  int y;\n  a[0] = 1;\n"
      "  if (a[0]) {\n    a[1] = 2;\n    x = 0;\n  }\n  SET (2);\n}");
}

static void
test_add_inside_macro (void)
{
  const char *source = "#define SET(i) if (i) a[i] = 3;\nkernel void k (global int *a) { SET (2) }";
  g_autoptr (ClsProgram) program = test_parse (source, NULL, NULL);
  g_autoptr (GArray) edits = cls_edits_new ();

  g_assert_true (cls_edits_add_before (edits, test_find_node (program, "a[2]=3"), "a[0] = 0;"));
  assert_result (
      edits, source,
      "#define SET(i) if (i) { a[0] = 0; \\\na[i] = 3; \\\n}\nkernel void k (global int *a) { SET (2) }");
}

static void
test_refusals (void)
{
  const char *source = "kernel void k (global int *a) { a[0] = 1 + 2; }";
  g_autoptr (ClsProgram) program = test_parse (source, NULL, NULL);
  g_autoptr (GArray) edits = cls_edits_new ();

  cls_edits_replace (edits, &test_find_node (program, "1+2")->range, "3");
  g_assert_null (cls_edits_apply (edits, "other.cl", source));
  cls_edits_replace (edits, &test_find_node (program, "2")->range, "4");
  g_assert_null (cls_edits_apply (edits, "k.cl", source));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/edits/replace-and-remove", test_replace_and_remove);
  g_test_add_func ("/edits/added-statements-get-indents-and-braces", test_add_statements);
  g_test_add_func ("/edits/a-macro-goes-on-after-an-added-line", test_add_inside_macro);
  g_test_add_func ("/edits/overlaps-and-other-files-are-refused", test_refusals);
  return g_test_run ();
}
