#include "cls-test-parse.h"

#include "cls-rewrite.h"

ClsProgram *
test_parse (const char *text, const char *options, const char *folder)
{
  g_autoptr (GPtrArray) macros = g_ptr_array_new ();
  const ClsDialect dialect = { .standard = "CL1.2", .extensions = "", .address_bits = 64, .macros = macros };
  g_autoptr (GError) error = NULL;
  ClsProgram *program =
      cls_rewrite (&(ClsRewriteInput){ "k.cl", text, folder, options }, &dialect, NULL, &error);

  g_assert_no_error (error);
  return program;
}

static gboolean
has_tokens (const ClsTree *tree, const ClsNode *node, const char *tokens)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (const ClsToken *token = cls_tree_find_token (tree, node->start); token->start < node->end; token++)
    g_string_append (text, token->text);
  return g_str_equal (text->str, tokens);
}

const ClsNode *
test_find_node (const ClsProgram *program, const char *tokens)
{
  for (guint i = 0; i < program->tree->roots->len; i++)
    CLS_FOR_EACH_NODE (node, program->tree->roots->pdata[i])
      if (has_tokens (program->tree, node, tokens))
        return node;
  g_error ("no node is %s", tokens);
}
