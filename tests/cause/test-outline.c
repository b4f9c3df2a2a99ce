/* The parts of the search for causes that need no device. */
#include "cls-affine.h"
#include "cls-outline.h"

static const char source[] = "#define AT(r, c) m[(r) * n + (c)] /* a cell */\n"
                             "typedef unsigned short cell;\n"
                             "kernel void k (global cell *restrict m, const int n, local REAL4 *t)\n"
                             "{\n"
                             "  int x = get_global_id (0), y;\n"
                             "  y = x + 1;\n"
                             "#pragma unroll\n"
                             "  for (int i = 0; i < n; i++)\n"
                             "    if (x < n) AT (x, i) += m[y] + *(m + i); else t[x] = t[x + 1];\n"
                             "}\n";

static int
find_last (const ClsOutline *outline, const char *word)
{
  int token = outline->n_code;

  while (token > 0 && !cls_token_is (outline, token, word))
    token--;
  return token;
}

static void
test_reads_variables (void)
{
  g_autoptr (ClsOutline) outline = cls_outline_new (source, "#define REAL4 float4\n");
  const ClsFunction *kernel = cls_outline_find_function (outline, "k");
  int at = find_last (outline, "t");
  const ClsVariable *y = cls_outline_find_variable (outline, "y", at);
  g_autofree char *value = cls_span_dup_text (outline, y->value);
  ClsType type;
  guint lanes;

  g_assert_true (kernel->is_kernel);
  g_assert_cmpstr (value, ==, "x + 1");
  g_assert_false (y->is_changed);
  g_assert_true (cls_outline_find_variable (outline, "i", at)->is_changed);
  g_assert_null (cls_outline_find_variable (outline, "i", y->token));

  g_assert_true (cls_outline_find_parameter (outline, kernel, 0)->is_pointer);
  g_assert_true (
      cls_outline_read_type (outline, cls_outline_find_parameter (outline, kernel, 0)->type, &type, NULL));
  g_assert_cmpint (type, ==, CLS_TYPE_USHORT);
  g_assert_true (
      cls_outline_read_type (outline, cls_outline_find_parameter (outline, kernel, 2)->type, &type, &lanes));
  g_assert_cmpint (type, ==, CLS_TYPE_FLOAT);
  g_assert_cmpuint (lanes, ==, 4);
}

static void
test_nests_statements (void)
{
  g_autoptr (ClsOutline) outline = cls_outline_new (source, NULL);
  const ClsStatement *statement = cls_token (outline, find_last (outline, "t"))->statement;
  const ClsStatement *loop = cls_statement_find_around (statement, CLS_STATEMENT_LOOP);
  g_autofree char *condition = cls_span_dup_text (outline, loop->condition);

  g_assert_true (statement->parent->otherwise == statement);
  g_assert_cmpstr (condition, ==, "i < n");
}

static void
test_finds_accesses_behind_macros (void)
{
  static const struct
  {
    const char *expanded;
    gboolean is_write;
    const char *written;
  } accesses[] = {
    { "m[(x) * n + (i)]", TRUE, "AT (x, i)" }, { "m[y]", FALSE, "m[y]" },
    { "*(m + i)", FALSE, "*(m + i)" },         { "t[x]", TRUE, "t[x]" },
    { "t[x + 1]", FALSE, "t[x + 1]" },
  };
  g_autoptr (ClsOutline) outline = cls_outline_new (source, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (accesses); i++)
    {
      g_autofree char *found = cls_span_dup_text (
          outline, cls_outline_find_access (outline, 9, accesses[i].expanded, accesses[i].is_write));

      g_assert_cmpstr (found, ==, accesses[i].written);
    }
}

/* A source that does not compile is outlined too. */
static void
test_survives_broken_text (void)
{
  for (gsize cut = 0; cut < sizeof source - 1; cut++)
    {
      g_autofree char *head = g_strndup (source, cut);
      g_autofree char *holed = g_strconcat (head, source + cut + 1, NULL);
      g_autoptr (ClsOutline) of_head = cls_outline_new (head, NULL);
      g_autoptr (ClsOutline) of_holed = cls_outline_new (holed, NULL);

      g_assert_cmpint (of_head->n_code, <=, of_holed->tokens->len);
    }
}

static void
test_fits_exactly_or_not_at_all (void)
{
  ClsPoint points[12];
  ClsAffine fit;

  for (int i = 0; i < 12; i++)
    points[i] = (ClsPoint){ { i % 4, i / 4, 2 * (i % 4) }, 7 + 3 * (i % 4) - 128 * (i / 4) };
  g_assert_true (cls_affine_fit (points, 12, &fit));
  g_assert_cmpint (fit.constant, ==, 7);
  g_assert_cmpint (fit.coefficients[0], ==, 3);
  g_assert_cmpint (fit.coefficients[1], ==, -128);
  g_assert_cmpint (fit.coefficients[2], ==, 0);

  points[11].value++;
  g_assert_false (cls_affine_fit (points, 12, &fit));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/outline/reads-variables", test_reads_variables);
  g_test_add_func ("/outline/nests-statements", test_nests_statements);
  g_test_add_func ("/outline/finds-accesses-behind-macros", test_finds_accesses_behind_macros);
  g_test_add_func ("/outline/survives-broken-text", test_survives_broken_text);
  g_test_add_func ("/affine/fits-exactly-or-not-at-all", test_fits_exactly_or_not_at_all);
  return g_test_run ();
}
