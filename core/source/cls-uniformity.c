#include "cls-uniformity.h"

#include "cls-node.h"

/* One walk over one function. Flags only ever turn on, so walks are repeated until none does. */
typedef struct
{
  const char *text;
  ClsSyntaxFunction *function;
  gboolean some_returned; /* from here on, part of the group may be gone */
  gboolean distrusts_choices;
  gboolean changed;
} Walk;

static void
raise_flag (Walk *walk, gboolean *flag)
{
  walk->changed |= !*flag;
  *flag = TRUE;
}

static void
mark_barriers (Walk *walk, ClsNode *node)
{
  if (cls_node_is_barrier (node) || (node->callee != NULL && node->callee->body->has_barrier))
    raise_flag (walk, &node->has_barrier);
  if (cls_node_is_copy (node) || (node->callee != NULL && node->callee->has_copies))
    raise_flag (walk, &walk->function->has_copies);
  for (guint i = 0; i < node->n_children; i++)
    {
      mark_barriers (walk, node->children[i]);
      if (node->children[i]->has_barrier)
        raise_flag (walk, &node->has_barrier);
    }
}

static gboolean
is_varying_builtin (const ClsNode *call)
{
  static const char *const prefixes[] = { "get_global_id",    "get_local_id",  "get_global_linear",
                                          "get_local_linear", "get_sub_group", "sub_group",
                                          "work_group",       "read_image",    "intel_" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (call->name, prefixes[i]))
      return TRUE;
  for (guint i = 1; i < call->n_children; i++)
    if (cls_node_is_address (call->children[i]))
      return TRUE;
  return FALSE;
}

static gboolean
is_source_of_variation (const ClsNode *node, G_GNUC_UNUSED gconstpointer data)
{
  const ClsSyntaxVariable *variable = node->variable;

  if (variable != NULL)
    return variable->is_varying || (variable->space != CLS_SPACE_CONSTANT && variable->escapes)
           || variable->space == CLS_SPACE_LOCAL || variable->space == CLS_SPACE_GLOBAL;
  if (node->kind == CXCursor_CallExpr)
    return node->callee != NULL ? node->callee->returns_varying : is_varying_builtin (node);
  return cls_node_get_base (node) != NULL;
}

static gboolean
is_varying (ClsNode *node)
{
  return cls_node_find (node, is_source_of_variation, NULL) != NULL;
}

static void
note_jump (Walk *walk, const ClsNode *jump)
{
  gboolean is_return = jump->kind == CXCursor_ReturnStmt;

  for (ClsNode *outer = jump->parent; outer != NULL; outer = outer->parent)
    if (cls_node_is_loop (outer) || outer->kind == CXCursor_SwitchStmt)
      {
        raise_flag (walk, &outer->is_divergent);
        if (jump->kind == CXCursor_BreakStmt || (!is_return && cls_node_is_loop (outer)))
          return;
      }
  walk->some_returned = TRUE;
}

static void
note_call (Walk *walk, ClsNode *call, gboolean divergent)
{
  ClsSyntaxFunction *callee = call->callee;

  if (divergent && (cls_node_is_barrier (call) || (callee != NULL && callee->body->has_barrier)))
    raise_flag (walk, &walk->function->is_masked);
  if (callee == NULL)
    return;
  if (walk->function->is_masked && callee->body->has_barrier)
    raise_flag (walk, &callee->is_masked);
  for (guint i = 0; i < callee->parameters->len && i + 1 < call->n_children; i++)
    if (is_varying (call->children[i + 1]))
      raise_flag (walk, &((ClsSyntaxVariable *) callee->parameters->pdata[i])->is_varying);
}

static void
note_effects (Walk *walk, ClsNode *node, gboolean divergent)
{
  ClsSyntaxVariable *changed = node->kind == CXCursor_VarDecl ? node->variable : NULL;

  if (cls_node_is_assignment (node) || cls_node_is_update (node))
    changed = cls_node_get_root (node->children[0]);
  if (changed != NULL && !changed->is_varying && (divergent || is_varying (node)))
    raise_flag (walk, &changed->is_varying);

  if (node->kind == CXCursor_CallExpr)
    note_call (walk, node, divergent);
  if (node->kind == CXCursor_ReturnStmt && (divergent || is_varying (node)))
    raise_flag (walk, &walk->function->returns_varying);
  if (divergent
      && (node->kind == CXCursor_ReturnStmt || node->kind == CXCursor_BreakStmt
          || node->kind == CXCursor_ContinueStmt))
    note_jump (walk, node);
}

/* @divergent: only part of a group may get here. */
static void
visit (Walk *walk, ClsNode *node, gboolean divergent)
{
  ClsNode *undisturbed = NULL; /* the child that runs before the node's own condition counts */
  gboolean splits = node->is_divergent;

  if (cls_node_is_loop (node))
    {
      ClsLoop loop = cls_node_split_loop (node, walk->text);

      undisturbed = loop.setup;
      splits |= is_varying (loop.condition);
    }
  else if (node->kind == CXCursor_IfStmt || node->kind == CXCursor_SwitchStmt
           || node->kind == CXCursor_ConditionalOperator || cls_node_has_operator (node, "&&")
           || cls_node_has_operator (node, "||"))
    {
      undisturbed = node->children[0];
      splits |= walk->distrusts_choices || is_varying (undisturbed);
    }

  for (guint i = 0; i < node->n_children; i++)
    visit (walk, node->children[i], divergent || (splits && node->children[i] != undisturbed));
  note_effects (walk, node, divergent || walk->some_returned);
}

static gboolean
is_goto (const ClsNode *node, G_GNUC_UNUSED gconstpointer data)
{
  return node->kind == CXCursor_GotoStmt;
}

static void
walk_until_settled (ClsSyntax *syntax, gboolean distrusts_choices)
{
  Walk walk = { .text = syntax->text, .distrusts_choices = distrusts_choices, .changed = TRUE };

  while (walk.changed)
    {
      walk.changed = FALSE;
      for (guint i = 0; i < syntax->functions->len; i++)
        {
          walk.function = syntax->functions->pdata[i];
          walk.some_returned = cls_node_find (walk.function->body, is_goto, NULL) != NULL;
          mark_barriers (&walk, walk.function->body);
          visit (&walk, walk.function->body, FALSE);
        }
    }
}

void
cls_uniformity_analyze (ClsSyntax *syntax, gboolean masks_all_choices)
{
  walk_until_settled (syntax, FALSE);
  for (guint i = 0; i < syntax->functions->len; i++)
    {
      ClsSyntaxFunction *function = syntax->functions->pdata[i];

      function->may_diverge = function->is_masked;
    }
  if (masks_all_choices)
    walk_until_settled (syntax, TRUE);
}
