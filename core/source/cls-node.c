#include "cls-node.h"

#include "cls-value-type.h"

ClsNode *
cls_node_get_last (const ClsNode *node)
{
  return node->n_children > 0 ? node->children[node->n_children - 1] : NULL;
}

gboolean
cls_node_has_operator (const ClsNode *node, const char *text)
{
  return g_str_equal (node->operator_text, text);
}

gboolean
cls_node_is_implicit (const ClsNode *node)
{
  return node->kind == CXCursor_UnexposedExpr && node->n_children == 1
         && node->start == node->children[0]->start && node->end == node->children[0]->end;
}

ClsNode *
cls_node_strip (ClsNode *node)
{
  while (cls_node_is_implicit (node) || (node->kind == CXCursor_ParenExpr && node->n_children == 1))
    node = node->children[0];
  return node;
}

static gboolean
is_dereference (const ClsNode *node)
{
  return node->kind == CXCursor_UnaryOperator && cls_node_has_operator (node, "*");
}

gboolean
cls_node_is_assignment (const ClsNode *node)
{
  return node->kind == CXCursor_BinaryOperator && cls_node_has_operator (node, "=");
}

gboolean
cls_node_is_update (const ClsNode *node)
{
  return node->kind == CXCursor_CompoundAssignOperator || cls_node_has_operator (node, "++")
         || cls_node_has_operator (node, "--");
}

gboolean
cls_node_is_swizzle (const ClsNode *node)
{
  return node->kind == CXCursor_UnexposedExpr && cls_node_has_operator (node, ".");
}

gboolean
cls_node_is_loop (const ClsNode *node)
{
  return node->kind == CXCursor_ForStmt || node->kind == CXCursor_WhileStmt || node->kind == CXCursor_DoStmt;
}

static gboolean
calls_builtin (const ClsNode *node, const char *name)
{
  return node->kind == CXCursor_CallExpr && node->callee == NULL && g_str_equal (node->name, name);
}

gboolean
cls_node_is_barrier (const ClsNode *node)
{
  return calls_builtin (node, "barrier") || calls_builtin (node, "work_group_barrier")
         || cls_node_is_wait (node);
}

gboolean
cls_node_is_copy (const ClsNode *node)
{
  return calls_builtin (node, "async_work_group_copy")
         || calls_builtin (node, "async_work_group_strided_copy");
}

gboolean
cls_node_is_wait (const ClsNode *node)
{
  return calls_builtin (node, "wait_group_events");
}

gboolean
cls_node_is_address (const ClsNode *node)
{
  return node->type.kind == CXType_Pointer || cls_clang_type_is_array (node->type);
}

gboolean
cls_node_is_array (const ClsNode *node)
{
  if (!cls_clang_type_is_array (node->type))
    return FALSE;
  if (node->kind == CXCursor_DeclRefExpr)
    return node->variable != NULL && !node->variable->is_parameter;
  return node->kind == CXCursor_ArraySubscriptExpr || node->kind == CXCursor_MemberRefExpr
         || node->kind == CXCursor_StringLiteral || node->kind == CXCursor_CompoundLiteralExpr
         || is_dereference (node);
}

gboolean
cls_variable_is_pointer (const ClsSyntaxVariable *variable)
{
  return variable->type.kind == CXType_Pointer
         || (variable->is_parameter && cls_clang_type_is_array (variable->type));
}

ClsNode *
cls_node_get_base (const ClsNode *node)
{
  if (node->kind != CXCursor_ArraySubscriptExpr && node->kind != CXCursor_MemberRefExpr
      && !is_dereference (node) && !cls_node_is_swizzle (node))
    return NULL;
  for (guint i = 0; i < node->n_children; i++)
    if (cls_node_is_address (node->children[i]))
      return node->children[i];
  return NULL;
}

ClsSyntaxVariable *
cls_node_get_root (ClsNode *node)
{
  ClsNode *base;

  node = cls_node_strip (node);
  if (node->kind == CXCursor_DeclRefExpr)
    return node->variable;
  base = cls_node_get_base (node);
  if (base != NULL)
    return cls_node_is_array (cls_node_strip (base)) ? cls_node_get_root (base) : NULL;
  if (node->n_children > 0
      && (node->kind == CXCursor_MemberRefExpr || node->kind == CXCursor_ArraySubscriptExpr
          || cls_node_is_swizzle (node)))
    return cls_node_get_root (node->children[0]);
  return NULL;
}

ClsNode *
cls_node_get_initializer (const ClsNode *declaration)
{
  return declaration->variable != NULL && declaration->variable->has_initializer
             ? cls_node_get_last (declaration)
             : NULL;
}

gboolean
cls_node_evaluate (const ClsNode *node, gint64 *value)
{
  CXEvalResult result = clang_Cursor_Evaluate (node->cursor);
  gboolean is_integer = result != NULL && clang_EvalResult_getKind (result) == CXEval_Int;

  if (is_integer)
    *value = clang_EvalResult_getAsLongLong (result);
  if (result != NULL)
    clang_EvalResult_dispose (result);
  return is_integer;
}

guint
cls_text_find_close (const char *text, guint open, guint semicolons[2])
{
  guint depth = 0, n_semicolons = 0, at;
  char quote = '\0';

  for (at = open; text[at] != '\0'; at++)
    if (quote != '\0')
      {
        if (text[at] == quote)
          quote = '\0';
        else if (text[at] == '\\' && text[at + 1] != '\0')
          at++;
      }
    else if (text[at] == '"' || text[at] == '\'')
      quote = text[at];
    else if (text[at] == '(' || text[at] == '{')
      depth++;
    else if ((text[at] == ')' || text[at] == '}') && --depth == 0)
      break;
    else if (text[at] == ';' && depth == 1 && semicolons != NULL && n_semicolons < 2)
      semicolons[n_semicolons++] = at;
  return at;
}

ClsLoop
cls_node_split_loop (const ClsNode *node, const char *text)
{
  ClsLoop loop = { .body = cls_node_get_last (node) };
  guint semicolons[2] = { 0, 0 };

  if (node->kind == CXCursor_DoStmt)
    return (ClsLoop){ .body = node->children[0], .condition = node->children[1] };
  if (node->kind == CXCursor_WhileStmt)
    return (ClsLoop){ .condition = node->children[0], .body = node->children[1] };

  cls_text_find_close (text, node->start + strcspn (text + node->start, "("), semicolons);
  for (guint i = 0; i + 1 < node->n_children; i++)
    {
      ClsNode *clause = node->children[i];

      if (clause->start < semicolons[0])
        loop.setup = clause;
      else if (clause->start < semicolons[1])
        loop.condition = clause;
      else
        loop.step = clause;
    }
  return loop;
}

ClsNode *
cls_node_find (ClsNode *node, ClsNodeTest *matches, gconstpointer data)
{
  ClsNode *found = node == NULL || matches (node, data) ? node : NULL;

  for (guint i = 0; node != NULL && found == NULL && i < node->n_children; i++)
    found = cls_node_find (node->children[i], matches, data);
  return found;
}
