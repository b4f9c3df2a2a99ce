#include "cls-value-use.h"

typedef gboolean UseTest (const ClsNode *user);

typedef struct
{
  const ClsSyntaxVariable *variable;
  UseTest *test;
} Search;

/* The node that takes @value, past parentheses and conversions. */
static const ClsNode *
get_user (const ClsNode *value)
{
  const ClsNode *user = value->parent;

  while (user->kind == CXCursor_ParenExpr || user->kind == CXCursor_CStyleCastExpr
         || cls_node_is_implicit (user))
    user = user->parent;
  return user;
}

static gboolean
is_assigned_to (const ClsNode *node)
{
  const ClsNode *user = get_user (node);

  return cls_node_is_assignment (user) && cls_node_strip (user->children[0]) == node;
}

/* The variable that @value is put into, or NULL. */
static const ClsSyntaxVariable *
get_holder (const ClsNode *value)
{
  const ClsNode *user = get_user (value);

  if (user->kind == CXCursor_VarDecl)
    return user->variable;
  return cls_node_is_assignment (user) ? cls_node_strip (user->children[0])->variable : NULL;
}

static gboolean
is_sought_use (const ClsNode *node, gconstpointer data)
{
  const Search *search = data;

  return node->kind == CXCursor_DeclRefExpr && node->variable == search->variable && !is_assigned_to (node)
         && search->test (get_user (node));
}

static gboolean
has_use (const ClsNode *value, const ClsSyntaxFunction *function, UseTest *test)
{
  const Search search = { get_holder (value), test };

  if (search.variable == NULL)
    return test (get_user (value));
  return cls_node_find (function->body, is_sought_use, &search) != NULL;
}

gboolean
cls_value_is_moved (const ClsNode *value)
{
  static const char *const movers[] = { "vstore", "write_image", "convert_", "as_", "shuffle", "select" };
  const ClsNode *user = get_user (value);

  for (gsize i = 0; user->kind == CXCursor_CallExpr && i < G_N_ELEMENTS (movers); i++)
    if (g_str_has_prefix (user->name, movers[i]))
      return TRUE;
  return user->callee != NULL || cls_node_is_assignment (user) || user->kind == CXCursor_VarDecl
         || user->kind == CXCursor_ReturnStmt || user->kind == CXCursor_InitListExpr
         || user->kind == CXCursor_ConditionalOperator;
}

static gboolean
tests_equality (const ClsNode *user)
{
  return cls_node_has_operator (user, "==") || cls_node_has_operator (user, "!=")
         || user->kind == CXCursor_SwitchStmt;
}

gboolean
cls_value_is_matched (const ClsNode *value, const ClsSyntaxFunction *function)
{
  return has_use (value, function, tests_equality);
}

static gboolean
does_more_than_order (const ClsNode *user)
{
  static const char *const orders[] = { "<", "<=", ">", ">=", NULL };

  return !g_strv_contains (orders, user->operator_text);
}

static gboolean
is_address_variable (const ClsNode *node, G_GNUC_UNUSED gconstpointer data)
{
  return node->variable != NULL && (cls_node_is_address (node) || node->variable->space != CLS_SPACE_PRIVATE);
}

/* The pointer, array or local variable through which @node reaches memory, or NULL. */
static const ClsSyntaxVariable *
find_memory (const ClsNode *node)
{
  const ClsNode *found = cls_node_find ((ClsNode *) node, is_address_variable, NULL);

  return found != NULL ? found->variable : NULL;
}

/* A read after the atomic, unless a loop leads back to it, is a read of the result. */
static gboolean
is_later_extreme (const ClsNode *node, gconstpointer data)
{
  const ClsNode *value = data;

  if (node->kind != CXCursor_CallExpr || node->callee != NULL || !g_str_has_prefix (node->name, "atom")
      || !(g_str_has_suffix (node->name, "_min") || g_str_has_suffix (node->name, "_max"))
      || find_memory (node->children[1]) != find_memory (value))
    return FALSE;
  for (const ClsNode *outer = node; outer != NULL; outer = outer->parent)
    if (cls_node_is_loop (outer) && outer->start <= value->start && value->end <= outer->end)
      return TRUE;
  return value->start < node->start;
}

gboolean
cls_value_spares_atomic (const ClsNode *value, const ClsSyntaxFunction *function)
{
  /* In the condition of the very `if` that holds the atomic, any test will do. */
  for (const ClsNode *node = value; node->parent != NULL; node = node->parent)
    if (node->parent->kind == CXCursor_IfStmt && node == node->parent->children[0]
        && cls_node_find (node->parent, is_later_extreme, value) != NULL)
      return TRUE;
  return !has_use (value, function, does_more_than_order)
         && cls_node_find (function->body, is_later_extreme, value) != NULL;
}
