/* Sends each node to the part of the emitter that knows it. */
#include "cls-emitter.h"

static gboolean
is_part_of_variable (ClsNode *node)
{
  return node->kind != CXCursor_ParenExpr && !cls_node_is_implicit (node) && cls_node_get_root (node) != NULL;
}

/* An assignment or update of something that is not traced: a private variable, or a part of one. */
static const char *
emit_private_write (ClsEmitter *self, ClsNode *node)
{
  ClsNode *target = cls_node_strip (node->children[0]);
  const char *texts[2] = { cls_emit_lvalue (self, target, FALSE, NULL), NULL };

  if (cls_node_is_assignment (node) && cls_node_is_address (node->children[1]))
    {
      /* No order of evaluation can hurt: the companion is the last thing that the right side sets. */
      texts[1] = target->variable != NULL && target->variable->companion.text != NULL
                     ? cls_emit_pointer_into (self, node->children[1], target->variable->companion)
                     : cls_emit_escaping_pointer (self, node->children[1]);
    }
  return cls_emitter_splice (self, node, texts);
}

/* Where a pointer goes into an aggregate or an integer, its companion stays behind. */
static const char *
emit_losing_pointers (ClsEmitter *self, ClsNode *node)
{
  g_autofree const char **texts = g_new0 (const char *, node->n_children + 1);

  for (guint i = 0; i < node->n_children; i++)
    if (cls_node_is_address (node->children[i]) && node->children[i]->kind != CXCursor_StringLiteral
        && node->children[i]->kind != CXCursor_InitListExpr)
      texts[i] = cls_emit_escaping_pointer (self, node->children[i]);
  return cls_emitter_splice (self, node, texts);
}

static gboolean
is_designator (const ClsNode *node)
{
  return node->kind == CXCursor_UnexposedExpr && node->parent->kind == CXCursor_InitListExpr
         && node->type.kind == CXType_Void;
}

/* To the compiler, a parenthesis after a cast to a vector holds that vector's parts. */
static const char *
emit_vector_cast (ClsEmitter *self, ClsNode *node)
{
  ClsNode *operand = cls_node_get_last (node);
  const char *text = self->syntax->text;
  const char *after = text + cls_text_find_close (text, node->start, NULL) + 1;

  if (operand == NULL || text[node->start] != '(' || after[strspn (after, " \t\n")] == '(')
    return cls_emitter_splice (self, node, NULL);
  return cls_emitter_splice_one (self, node, operand,
                                 cls_emitter_format (self, "((%s))", cls_emit (self, operand)));
}

static const char *
emit_expression (ClsEmitter *self, ClsNode *node)
{
  ClsOrigin unused;

  if (cls_node_is_assignment (node) || cls_node_is_update (node))
    return cls_emitter_watch_variable (self, node,
                                       cls_emitter_is_traced (node->children[0])
                                           ? cls_emit_write (self, node)
                                           : emit_private_write (self, node));
  if (node->kind == CXCursor_ParenExpr || cls_node_is_implicit (node))
    return cls_emitter_splice (self, node, NULL);
  if (cls_node_is_array (node))
    return cls_emit_lvalue (self, node, FALSE, NULL);
  if (cls_emitter_is_traced (node))
    return cls_emitter_watch_variable (self, node, cls_emit_read (self, node));
  if (is_part_of_variable (node))
    return cls_emitter_watch_variable (self, node, cls_emit_lvalue (self, node, FALSE, NULL));
  if (node->kind == CXCursor_UnaryOperator && cls_node_has_operator (node, "&"))
    return cls_emit_pointer (self, node, &unused);
  if (node->kind == CXCursor_CallExpr)
    return cls_emit_call (self, node);
  if (node->kind == CXCursor_CStyleCastExpr && node->type.kind == CXType_ExtVector)
    return emit_vector_cast (self, node);
  if (node->kind == CXCursor_InitListExpr || is_designator (node)
      || (node->kind == CXCursor_CStyleCastExpr && node->type.kind != CXType_Pointer
          && node->type.kind != CXType_Void))
    return emit_losing_pointers (self, node);
  return cls_emitter_splice (self, node, NULL);
}

/* A statement inside an expression may end up as a macro's argument, where no directive may stand. */
static gboolean
can_mark_line (const ClsNode *node)
{
  for (const ClsNode *outer = node->parent; outer != NULL; outer = outer->parent)
    if (outer->kind == CXCursor_StmtExpr)
      return FALSE;
  return TRUE;
}

const char *
cls_emit (ClsEmitter *self, ClsNode *node)
{
  const char *mark, *text;

  if (node->substitute != NULL)
    return node->substitute;
  mark = node->parent->kind == CXCursor_CompoundStmt && can_mark_line (node)
             ? cls_emitter_mark_line (self, node)
             : NULL;
  text = clang_isExpression (node->kind) ? emit_expression (self, node) : cls_emit_statement (self, node);
  return mark != NULL ? cls_emitter_format (self, "%s%s", mark, text) : text;
}
