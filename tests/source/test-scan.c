/* Finding includes, kernel headings and build options without compiling. */
#include "cls-options.h"
#include "cls-scan.h"

static void
test_includes (void)
{
  const char *text = "#include \"a.h\"\n/*\n#include \"comment.h\" */ // \\\n#include \"comment.h\"\n#\n"
                     "#if 0\n it's\n  # /* gap */ include <b/c.h> // why\n#endif\n#include NAME\n#include";
  g_autoptr (GString) found = g_string_new (NULL);
  ClsInclude include;

  for (ClsLexeme cursor = cls_lexeme_first (text); cls_scan_include (&cursor, &include);)
    g_string_append_printf (found, "[%.*s]", (int) include.length, include.name != NULL ? include.name : "");
  g_assert_cmpstr (found->str, ==, "[a.h][b/c.h][]");
}

static void
test_kernel_names (void)
{
  static const char *const samples[][2] = {
    { "__kernel void add (", "add" },
    { "/* a kernel, void of use */ void helper () {} kernel void real () {}", "real" },
    { "kernel __attribute__ ((reqd_work_group_size (N, 1, 1))) void __attribute__ ((x)) tiled (", "tiled" },
    { "int kernel; void helper ()", NULL },
    { "kernel,rows\n1,2", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      g_autofree char *name = cls_scan_kernel_name (samples[i][0]);

      g_assert_cmpstr (name, ==, samples[i][1]);
    }
}

static void
test_options (void)
{
  const char *text = " -D A=1\t-DS=\\\"x\\\" -I \"my lib\" \"-Iother lib\" -DC=',' -w -I";
  g_autoptr (GString) found = g_string_new (NULL);

  for (ClsOption option = CLS_OPTION_BEFORE (text); cls_scan_option (&option);)
    g_string_append_printf (found, "%c[%s]", "SDI"[option.kind], option.value);
  g_assert_cmpstr (found->str, ==, "D[A=1]D[S=\"x\"]I[my lib]I[other lib]D[C=',']S[-w]S[-I]");
}

static void
test_redefinition (void)
{
  g_autofree char *changed = cls_options_redefine ("-DTS=4 -D T=8 -w -DT", "T", "2 * N");

  g_assert_cmpstr (changed, ==, "-DTS=4 -D T=\"2 * N\" -w -DT=\"2 * N\"");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/scan/finds-includes-in-every-arm-but-not-in-comments", test_includes);
  g_test_add_func ("/scan/finds-the-first-kernel", test_kernel_names);
  g_test_add_func ("/scan/splits-options-at-double-quotes-only", test_options);
  g_test_add_func ("/scan/redefines-one-macro", test_redefinition);
  return g_test_run ();
}
