#include "cls-match.h"

#define MAX_CALL_DEPTH 4

char *
cls_node_dup_text (const ClsNode *self)
{
  return self != NULL ? cls_text_range_dup_text (&self->range) : g_strdup ("");
}

char *
cls_node_dup_operand (const ClsNode *self, ClsOperator beside)
{
  g_autofree char *text = cls_node_dup_text (self);
  gboolean is_loose = self->kind == CLS_NODE_CHOICE || self->kind == CLS_NODE_ASSIGNMENT;

  if (self->kind == CLS_NODE_BINARY)
    is_loose = cls_operator_get_precedence (self->op) < cls_operator_get_precedence (beside);
  return is_loose && !cls_node_is_word (self) ? g_strconcat ("(", text, ")", NULL) : g_steal_pointer (&text);
}

char *
cls_node_dup_side (const ClsNode *self, guint side)
{
  const ClsTextRange *mark = &self->token->range;
  ClsTextRange part = self->range;

  if (mark->file != part.file || mark->start < part.start || mark->end > part.end)
    return cls_text_range_dup_text (&self->children[side]->outer_range);
  if (side == 0)
    part.end = mark->start;
  else
    part.start = mark->end;
  return g_strstrip (cls_text_range_dup_text (&part));
}

gboolean
cls_node_is_word (const ClsNode *self)
{
  if (self->range.macro != NULL)
    return !self->range.macro->takes_arguments;
  return cls_node_is_expression (self) && self->token->start == self->start && self->token->end == self->end;
}

gboolean
cls_node_is_number (const ClsNode *self)
{
  return self->kind == CLS_NODE_LITERAL && self->token->kind == CLS_LEXEME_NUMBER && self->range.macro == NULL
         && cls_value_type_is_integer (self->type);
}

gboolean
cls_node_is_one (const ClsNode *self)
{
  return self != NULL && cls_node_is_number (self) && self->value == 1;
}

gboolean
cls_node_is_call (const ClsNode *self, guint calls)
{
  return self->builtin != NULL && (calls & 1u << self->builtin->kind) != 0;
}

gboolean
cls_node_is_in_index (const ClsNode *self)
{
  for (; self->parent != NULL; self = self->parent)
    if (self->parent->kind == CLS_NODE_SUBSCRIPT && self->parent->children[1] == self)
      return TRUE;
  return FALSE;
}

gboolean
cls_node_has_parentheses (const ClsNode *self)
{
  return self->outer_start < self->start;
}

guint
cls_node_get_place (const ClsNode *self)
{
  guint place = 0;

  while (self->parent->children[place] != self)
    place++;
  return place;
}

const ClsNode *
cls_node_get_sibling (const ClsNode *self)
{
  return self->parent->children[self->parent->children[0] == self];
}

static gboolean
is_stride (const ClsNode *self, gboolean only_divisors, guint depth)
{
  const ClsNode *parent = self->parent;
  const guint place = cls_node_get_place (self);

  if (parent->kind == CLS_NODE_CAST)
    return is_stride (parent, only_divisors, depth);
  if (cls_node_is_binary (parent, CLS_OP_DIVIDE) || cls_node_is_binary (parent, CLS_OP_REMAINDER))
    return place == 1;
  if (parent->kind == CLS_NODE_CALL && parent->callee != NULL && place < parent->callee->parameters->len
      && depth < MAX_CALL_DEPTH)
    CLS_FOR_EACH_NODE (use, parent->callee->body)
      if (use->variable == parent->callee->parameters->pdata[place]
          && is_stride (use, only_divisors, depth + 1))
        return TRUE;
  if (only_divisors)
    return FALSE;
  if (parent->kind == CLS_NODE_ASSIGNMENT && (parent->op == CLS_OP_ADD || parent->op == CLS_OP_SUBTRACT))
    return place == 1 && parent->children[0]->kind == CLS_NODE_REFERENCE;
  return cls_node_is_binary (parent, CLS_OP_MULTIPLY)
         || (place < 2 && cls_node_is_call (parent, CLS_CALLS (MULTIPLY) | CLS_CALLS (MULTIPLY_ADD)));
}

gboolean
cls_node_is_stride (const ClsNode *self)
{
  return is_stride (self, FALSE, 0);
}

gboolean
cls_node_is_divisor (const ClsNode *self)
{
  return is_stride (self, TRUE, 0);
}

const ClsNode *
cls_node_widen (const ClsNode *self, ClsOperator loosest)
{
  const ClsNode *parent = self->parent;

  if (self->kind == CLS_NODE_BINARY && cls_node_has_parentheses (self))
    return self;
  if (parent->kind == CLS_NODE_CAST || parent->kind == CLS_NODE_UNARY
      || (parent->kind == CLS_NODE_BINARY
          && cls_operator_get_precedence (parent->op) >= cls_operator_get_precedence (loosest)))
    return cls_node_widen (parent, loosest);
  return self;
}

const ClsNode *
cls_node_find_if (const ClsNode *self)
{
  if (self == NULL || self->parent == NULL)
    return NULL;
  return self->parent->kind == CLS_NODE_IF ? self->parent : cls_node_find_if (self->parent);
}

const ClsNode *
cls_node_find_loop (const ClsNode *self)
{
  if (self == NULL || self->parent == NULL)
    return NULL;
  return cls_node_is_loop (self->parent) ? self->parent : cls_node_find_loop (self->parent);
}

const ClsNode *
cls_node_find_tester (const ClsNode *self)
{
  const ClsNode *statement = cls_node_get_statement (self);

  if (statement == NULL || statement->kind == CLS_NODE_CHOICE)
    return NULL;
  return cls_node_contains (statement->condition, self) ? statement : NULL;
}

const ClsVariable *
cls_node_find_base (const ClsNode *self)
{
  while (self != NULL && self->variable == NULL)
    self = self->n_children > 0 ? self->children[0] : NULL;
  return self != NULL ? self->variable : NULL;
}

gboolean
cls_node_holds (const ClsNode *self, ClsNodeKind kind)
{
  CLS_FOR_EACH_NODE (node, self)
    if (node->kind == kind)
      return TRUE;
  return FALSE;
}

gboolean
cls_node_mentions (const ClsNode *self, const ClsVariable *variable)
{
  CLS_FOR_EACH_NODE (node, self)
    if (node->kind == CLS_NODE_REFERENCE && node->variable == variable)
      return TRUE;
  return FALSE;
}

static gboolean
is_wanted (const ClsNode *node, guint calls, gboolean or_accesses)
{
  return cls_node_is_call (node, calls) || (or_accesses && cls_node_get_pointer (node) != NULL);
}

static gboolean
reaches (const ClsNode *self, guint calls, gboolean or_accesses)
{
  CLS_FOR_EACH_NODE (node, self)
    {
      if (is_wanted (node, calls, or_accesses))
        return TRUE;
      if (node->kind == CLS_NODE_CALL && node->callee != NULL)
        CLS_FOR_EACH (ClsFunction, helper, node->callee->reached)
          CLS_FOR_EACH_NODE (inner, helper->body)
            if (is_wanted (inner, calls, or_accesses))
              return TRUE;
    }
  return FALSE;
}

gboolean
cls_node_reaches (const ClsNode *self, guint calls)
{
  return reaches (self, calls, FALSE);
}

gboolean
cls_node_reads_memory (const ClsNode *self)
{
  return reaches (self, CLS_CALLS (VLOAD) | CLS_CALLS (ATOMIC), TRUE);
}

gboolean
cls_variable_is_integer (const ClsVariable *self)
{
  return self != NULL && cls_value_type_is_integer (self->type) && self->type->space != CLS_SPACE_LOCAL;
}
