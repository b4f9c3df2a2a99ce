/* Functions whose barriers a group may not reach as one. kernels/trace/barrier.cl has the idea: every
 * work-item walks every statement that holds a barrier, and skips the others while it is off. */
#include "cls-emitter.h"

static gboolean
is_obstacle (const ClsNode *node, G_GNUC_UNUSED gconstpointer data)
{
  gboolean is_conditional = node->kind == CXCursor_ConditionalOperator || cls_node_has_operator (node, "&&")
                            || cls_node_has_operator (node, "||") || cls_node_has_operator (node, ",");

  if (node->kind == CXCursor_GotoStmt)
    return TRUE;
  if (node->kind == CXCursor_CallExpr && node->callee == NULL && !cls_node_is_barrier (node))
    return g_str_has_prefix (node->name, "work_group_");
  if (!node->has_barrier)
    return FALSE;
  if (node->kind == CXCursor_DeclStmt)
    for (guint i = 1; i < node->n_children; i++)
      if (node->children[i]->has_barrier)
        return TRUE;
  for (guint i = 1; is_conditional && i < node->n_children; i++)
    if (node->children[i]->has_barrier)
      return TRUE;
  return node->kind == CXCursor_SwitchStmt || node->kind == CXCursor_LabelStmt
         || node->kind == CXCursor_StmtExpr;
}

/* What keeps @function from being masked, or NULL. */
const ClsNode *
cls_mask_find_obstacle (const ClsSyntaxFunction *function)
{
  return cls_node_find (function->body, is_obstacle, NULL);
}

static void
begin_skippable (ClsEmitter *self, GString *out)
{
  self->jumps.label = ++self->serial;
  g_string_append_printf (out, "\nif (__cls->off) goto __cls_skip%u;\n", self->jumps.label);
}

static void
end_skippable (const ClsEmitter *self, GString *out)
{
  g_string_append_printf (out, ";\n__cls_skip%u:;\n", self->jumps.label);
}

/* Makes the calls in @node that hold barriers, ahead of it and by every work-item. */
static void
hoist (ClsEmitter *self, ClsNode *node, GString *out)
{
  const char *arguments, *name;

  if (node == NULL || !node->has_barrier)
    return;
  for (guint i = 0; i < node->n_children; i++)
    hoist (self, node->children[i], out);

  if (cls_node_is_barrier (node))
    {
      g_string_append_printf (out, "%s;\n", cls_emit_barrier (self, node));
      node->substitute = "(void) 0";
    }
  else if (node->callee != NULL && node->callee->body->has_barrier)
    {
      arguments = cls_emit_arguments (self, node, out);
      name = node->type.kind != CXType_Void ? cls_emitter_name (self, "result") : NULL;
      if (name != NULL)
        g_string_append_printf (out, "%s %s = ", cls_emitter_spell (self, node->type), name);
      g_string_append_printf (out, "%s (%s);\n", cls_emitter_name_helper (self, node->callee), arguments);
      if (node->type.kind == CXType_Pointer)
        {
          ClsSpace space;

          cls_clang_type_get_target (node->type, &space);
          g_string_append_printf (
              out, "if (!__cls->off) %s\n",
              cls_emitter_remember (self, (ClsOrigin){ "__cls->returned", node->callee->return_vertex },
                                    space));
        }
      node->substitute = name != NULL ? name : "(void) 0";
    }
}

static void emit_masked (ClsEmitter *self, ClsNode *node, GString *out);

static void
emit_in_braces (ClsEmitter *self, ClsNode *node, GString *out)
{
  g_string_append (out, "{");
  emit_masked (self, node, out);
  g_string_append (out, "}\n");
}

static void
wake_up (guint place, GString *out)
{
  g_string_append_printf (out, "if (__cls->off == %u) __cls->off = 0;\n", place);
}

/* The statements of @block from @done on. Neighbours without a barrier are skipped together. */
static void
emit_block_contents (ClsEmitter *self, ClsNode *block, guint done, GString *out)
{
  gboolean is_skipping = FALSE;

  for (guint i = 0; i < block->n_children; i++)
    {
      ClsNode *child = block->children[i];

      g_string_append (out, cls_emitter_slice (self, done, child->start));
      done = child->end;
      if (is_skipping && child->has_barrier)
        end_skippable (self, out);
      else if (!is_skipping && !child->has_barrier)
        begin_skippable (self, out);
      is_skipping = !child->has_barrier;
      if (is_skipping)
        g_string_append (out, cls_emit (self, child));
      else
        emit_masked (self, child, out);
    }
  g_string_append (out, cls_emitter_slice (self, done, block->end - 1));
  if (is_skipping)
    end_skippable (self, out);
}

static void
emit_if (ClsEmitter *self, ClsNode *node, GString *out)
{
  guint after_then = ++self->serial, after_else = ++self->serial;

  g_string_append (out, "{");
  hoist (self, node->children[0], out);
  g_string_append_printf (out, "if (!__cls->off && !(%s)) __cls->off = %u;\n",
                          cls_emit (self, node->children[0]), after_then);
  emit_in_braces (self, node->children[1], out);
  if (node->n_children > 2)
    {
      g_string_append_printf (
          out, "if (__cls->off == %u) __cls->off = 0; else if (!__cls->off) __cls->off = %u;\n", after_then,
          after_else);
      emit_in_braces (self, node->children[2], out);
    }
  wake_up (node->n_children > 2 ? after_else : after_then, out);
  g_string_append (out, "}\n");
}

static void
emit_loop_test (ClsEmitter *self, ClsNode *node, const ClsLoop *loop, GString *out)
{
  hoist (self, loop->condition, out);
  g_string_append_printf (out,
                          "if (!__cls->off && !%s) __cls->off = %u;\nif (!__cls_any_active (__cls)) break;\n",
                          cls_emit_loop_condition (self, node, loop), self->jumps.on_break);
}

/* A loop turns for as long as any work-item of the group is active in it. */
static void
emit_loop (ClsEmitter *self, ClsNode *node, GString *out)
{
  const ClsLoop loop = cls_node_split_loop (node, self->syntax->text);
  const ClsJumps outer = self->jumps;
  guint n_counters = self->counters->len;

  g_string_append (out, "{");
  if (loop.setup != NULL)
    emit_masked (self, loop.setup, out);
  self->jumps.on_break = ++self->serial;
  self->jumps.on_continue = ++self->serial;
  cls_emitter_push_counters (self, &loop);

  g_string_append (out, "for (;;) {");
  if (node->kind != CXCursor_DoStmt)
    emit_loop_test (self, node, &loop, out);
  emit_in_braces (self, loop.body, out);
  wake_up (self->jumps.on_continue, out);
  if (loop.step != NULL)
    emit_masked (self, loop.step, out);
  if (node->kind == CXCursor_DoStmt)
    emit_loop_test (self, node, &loop, out);
  g_string_append (out, "}\n");
  wake_up (self->jumps.on_break, out);
  g_string_append (out, "}\n");

  g_ptr_array_set_size (self->counters, (int) n_counters);
  self->jumps = outer;
}

static void
emit_masked (ClsEmitter *self, ClsNode *node, GString *out)
{
  if (node->has_barrier && node->kind == CXCursor_CompoundStmt)
    {
      g_string_append (out, "{");
      emit_block_contents (self, node, node->start + 1, out);
      g_string_append (out, "}\n");
    }
  else if (node->has_barrier && node->kind == CXCursor_IfStmt)
    emit_if (self, node, out);
  else if (node->has_barrier && cls_node_is_loop (node))
    emit_loop (self, node, out);
  else if (node->has_barrier && node->kind == CXCursor_UnexposedStmt)
    emit_masked (self, cls_node_get_last (node), out); /* a loop with an attribute */
  else
    {
      hoist (self, node, out);
      if (cls_node_is_barrier (node))
        return;
      begin_skippable (self, out);
      g_string_append (out, cls_emit (self, node));
      end_skippable (self, out);
    }
}

static void
forget_substitutes (ClsNode *node)
{
  node->substitute = NULL;
  for (guint i = 0; i < node->n_children; i++)
    forget_substitutes (node->children[i]);
}

/* The function's statements from @from on, without its closing brace. */
const char *
cls_emit_masked_body (ClsEmitter *self, guint from)
{
  CXType result = clang_getCanonicalType (clang_getCursorResultType (self->function->node->cursor));
  GString *out = g_string_new (NULL);

  if (result.kind != CXType_Void)
    g_string_append_printf (self->declarations, "%s __cls_result;\n", cls_emitter_spell (self, result));
  self->jumps.on_return = ++self->serial;
  emit_block_contents (self, self->function->body, from, out);
  wake_up (self->jumps.on_return, out);
  if (result.kind != CXType_Void)
    g_string_append (out, "return __cls_result;\n");
  forget_substitutes (self->function->body);
  return cls_emitter_take (self, out);
}
