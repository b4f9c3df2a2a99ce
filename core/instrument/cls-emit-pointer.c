/* Pointers, and where they come from. Each pointer variable has a companion that names its object, so
 * that an access is held against the bounds of the buffer it was meant for, wherever it lands. */
#include "cls-emitter.h"

static ClsSpace
get_target_space (const ClsNode *pointer)
{
  ClsSpace space;

  cls_clang_type_get_target (pointer->type, &space);
  return space;
}

const char *
cls_emitter_spell_pointer (ClsEmitter *self, const ClsNode *node)
{
  ClsSpace space;
  CXType target = cls_clang_type_get_target (node->type, &space);
  const char *spelling = cls_clang_type_spell (self->program, target);

  if (spelling != NULL && node->type.kind == CXType_Pointer)
    return cls_emitter_spell (self, node->type);
  return cls_emitter_format (self, "%s %s *", spelling != NULL ? spelling : "void",
                             cls_space_get_qualifier (space));
}

const char *
cls_emitter_remember (ClsEmitter *self, ClsOrigin origin, ClsSpace space)
{
  cls_flow_connect (self->flow, origin.vertex, self->unknown.vertex);
  return cls_emitter_format (self, "__cls_remember (__cls, %s, %d);", origin.text, space);
}

/* Evaluates @text, then @statement, and has the value of the first. */
static const char *
follow_with (ClsEmitter *self, const ClsNode *node, const char *text, const char *statement)
{
  const char *name = cls_emitter_name (self, "pointer");

  return cls_emitter_format (self, "({ %s %s = (%s); %s %s; })", cls_emitter_spell_pointer (self, node), name,
                             text, statement, name);
}

const char *
cls_emit_pointer_into (ClsEmitter *self, ClsNode *node, ClsOrigin target)
{
  ClsOrigin origin;
  const char *text = cls_emit_pointer (self, node, &origin);

  cls_flow_connect (self->flow, origin.vertex, target.vertex);
  return follow_with (self, node, text, cls_emitter_format (self, "%s = %s;", target.text, origin.text));
}

const char *
cls_emit_escaping_pointer (ClsEmitter *self, ClsNode *node)
{
  ClsOrigin origin;
  const char *text = cls_emit_pointer (self, node, &origin);
  ClsSpace space = get_target_space (node);
  const char *statement = cls_emitter_remember (self, origin, space);

  /* A kernel remembers its buffers and local memory as it starts. */
  return space == CLS_SPACE_GLOBAL || space == CLS_SPACE_LOCAL ? text
                                                               : follow_with (self, node, text, statement);
}

static ClsOrigin
new_origin (ClsEmitter *self, const char *text)
{
  return (ClsOrigin){ text, cls_flow_add_vertex (self->flow) };
}

const char *
cls_emitter_bind (ClsEmitter *self, const char *address, int object)
{
  gboolean is_local = cls_program_get_object (self->program, object)->space == CLS_SPACE_LOCAL;

  return cls_emitter_format (self, "__cls_bind%s (__cls, (size_t) %s, %d)", is_local ? "_local" : "", address,
                             object);
}

ClsOrigin
cls_emitter_get_storage (ClsEmitter *self, ClsSyntaxVariable *variable)
{
  CXType element = cls_clang_type_get_innermost (variable->type);
  ClsObject object = {
    .name = variable->name,
    .space = variable->space,
    .type = cls_clang_type_describe (self->program, element),
    .kernel = variable->space == CLS_SPACE_LOCAL ? self->kernel : -1,
    .parameter = -1,
    .size = MAX (clang_Type_getSizeOf (variable->type), 0),
    .location = cls_emitter_locate (self, cls_cursor_get_offset (variable->cursor)),
  };
  const char *text;

  if (variable->object >= 0)
    return variable->storage;

  if (variable->is_parameter && cls_clang_type_is_array (variable->type))
    object.size = sizeof (gpointer);
  for (CXType outer = variable->type, inner; cls_clang_type_is_array (outer); outer = inner)
    {
      inner = clang_getCanonicalType (clang_getArrayElementType (outer));
      if (cls_clang_type_is_array (inner))
        object.row_length = MAX (clang_getArraySize (inner), 0);
    }
  variable->object = (int) cls_emitter_add_object (self, object, &variable->storage.vertex);
  if (variable->space == CLS_SPACE_PRIVATE)
    text = cls_emitter_format (self, "__cls_add_flag (__cls_make_origin ((size_t) &%s, %zu, %d), %u, %u)",
                               variable->name, object.size, variable->object, variable->shared_flag,
                               variable->part_shift);
  else
    text = cls_emitter_bind (self, cls_emitter_format (self, "&%s", variable->name), variable->object);
  variable->storage.text = cls_program_keep (self->program, text);
  return variable->storage;
}

/* A string is an object of its own, whose address must be taken just once. */
static const char *
emit_string (ClsEmitter *self, ClsNode *node, ClsOrigin *origin)
{
  const char *name = cls_emitter_name (self, "string");
  ClsObject object = {
    .name = "a string",
    .space = CLS_SPACE_CONSTANT,
    .type = cls_clang_type_describe (self->program, cls_clang_type_get_innermost (node->type)),
    .kernel = -1,
    .parameter = -1,
    .size = MAX (clang_Type_getSizeOf (node->type), 0),
    .location = cls_emitter_locate (self, node->start),
  };
  guint vertex, number = cls_emitter_add_object (self, object, &vertex);

  *origin = cls_emitter_declare_origin (self);
  cls_flow_connect (self->flow, vertex, origin->vertex);
  return cls_emitter_format (
      self, "({ __constant char *%s = %s; %s = __cls_bind (__cls, (size_t) %s, %u); %s; })", name,
      cls_emitter_slice (self, node->start, node->end), origin->text, name, number, name);
}

/* `m[0][i]` is a way to walk a whole array, and an array of one at a struct's end a way to extend it. */
static gboolean
has_own_bounds (ClsNode *array)
{
  gint64 outer;

  if (!cls_node_is_array (array) || clang_getArraySize (array->type) <= 1)
    return FALSE;
  if (array->kind == CXCursor_ArraySubscriptExpr)
    return !cls_node_evaluate (array->children[1], &outer) || outer != 0;
  return array->kind == CXCursor_MemberRefExpr;
}

static const char *
emit_through_pointer (ClsEmitter *self, ClsNode *node, ClsNode *base, gboolean is_accessed, ClsOrigin *origin)
{
  ClsNode *array = cls_node_strip (base);
  const char *texts[2] = { NULL, NULL };
  guint at = base == node->children[0] ? 0 : 1;

  texts[at] = cls_node_is_array (array) ? cls_emit_lvalue (self, array, is_accessed, origin)
                                        : cls_emit_pointer (self, base, origin);
  if (is_accessed && node->kind == CXCursor_ArraySubscriptExpr && at == 0 && has_own_bounds (array))
    {
      ClsSite site = { .kind = CLS_SITE_SUBSCRIPT,
                       .space = cls_clang_type_get_space (node->type),
                       .extent = clang_getArraySize (array->type) };
      const char *index = cls_emit (self, node->children[1]);

      texts[1] = cls_emitter_format (self, "__cls_subscript (__cls, (%s), %zu, %u, %s.object)", index,
                                     site.extent, cls_emitter_add_site (self, node, site), origin->text);
    }
  return cls_emitter_splice (self, node, texts);
}

/* The designation of an object, without touching it. @origin may be NULL. */
const char *
cls_emit_lvalue (ClsEmitter *self, ClsNode *node, gboolean is_accessed, ClsOrigin *origin)
{
  ClsNode *base;
  ClsOrigin unused;

  node = cls_node_strip (node);
  base = cls_node_get_base (node);
  if (base != NULL)
    return cls_emitter_format (
        self, "(%s)",
        emit_through_pointer (self, node, base, is_accessed, origin != NULL ? origin : &unused));
  if (node->n_children > 0
      && (node->kind == CXCursor_MemberRefExpr || node->kind == CXCursor_ArraySubscriptExpr
          || cls_node_is_swizzle (node)))
    return cls_emitter_splice_one (self, node, node->children[0],
                                   cls_emit_lvalue (self, node->children[0], is_accessed, origin));

  if (origin != NULL && node->kind == CXCursor_StringLiteral && self->syntax->text[node->start] == '"')
    return emit_string (self, node, origin);
  if (origin != NULL && node->variable != NULL)
    *origin = cls_emitter_get_storage (self, node->variable);
  else if (origin != NULL)
    {
      *origin = new_origin (self, "__CLS_TRUSTED");
      if (node->kind != CXCursor_StringLiteral)
        cls_emitter_add_gap (self, node, "the bounds of an array without a name are not checked");
    }

  if (node->kind == CXCursor_DeclRefExpr || cls_node_is_array (node))
    return cls_emitter_splice (self, node, NULL);
  return cls_emitter_format (self, "(%s)", cls_emit (self, node));
}

static const char *
emit_choice (ClsEmitter *self, ClsNode *node, ClsOrigin *origin)
{
  const char *texts[3] = { NULL };

  *origin = cls_emitter_declare_origin (self);
  for (guint i = 1; i < 3; i++)
    texts[i] = cls_emit_pointer_into (self, node->children[i], *origin);
  return cls_emitter_splice (self, node, texts);
}

static const char *
emit_returned_pointer (ClsEmitter *self, ClsNode *call, ClsOrigin *origin)
{
  *origin = cls_emitter_declare_origin (self);
  cls_flow_connect (self->flow, call->callee->return_vertex, origin->vertex);
  return follow_with (self, call, cls_emit_call (self, call),
                      cls_emitter_format (self, "%s = __cls->returned;", origin->text));
}

/* The operand from which a cast, sum or comma takes its pointer, or NULL. */
static ClsNode *
get_pointer_operand (const ClsNode *node)
{
  ClsNode *last = cls_node_get_last (node);

  if (node->kind == CXCursor_BinaryOperator && !cls_node_is_assignment (node))
    return cls_node_is_address (last) ? last : node->children[0];
  if (node->kind == CXCursor_ParenExpr || node->kind == CXCursor_CStyleCastExpr
      || cls_node_is_implicit (node))
    return last != NULL && cls_node_is_address (last) ? last : NULL;
  return NULL;
}

static gboolean
is_null (ClsNode *node)
{
  gint64 value;

  return node->n_children > 0 && (node->kind == CXCursor_CStyleCastExpr || cls_node_is_implicit (node))
         && cls_node_evaluate (cls_node_get_last (node), &value) && value == 0;
}

/* @origin holds once the returned text has been evaluated. */
const char *
cls_emit_pointer (ClsEmitter *self, ClsNode *node, ClsOrigin *origin)
{
  gboolean changes_variable = cls_node_is_assignment (node) || cls_node_is_update (node);
  const ClsSyntaxVariable *variable =
      (changes_variable ? cls_node_strip (node->children[0]) : node)->variable;
  ClsNode *operand = get_pointer_operand (node);

  if (operand != NULL)
    return cls_emitter_splice_one (self, node, operand, cls_emit_pointer (self, operand, origin));
  if (cls_node_is_array (node))
    return cls_emit_lvalue (self, node, FALSE, origin);
  if (node->kind == CXCursor_UnaryOperator && cls_node_has_operator (node, "&"))
    return cls_emitter_format (self, "&%s", cls_emit_lvalue (self, node->children[0], FALSE, origin));
  if (node->kind == CXCursor_ConditionalOperator)
    return emit_choice (self, node, origin);
  if (node->kind == CXCursor_CallExpr && node->callee != NULL && node->substitute == NULL)
    return emit_returned_pointer (self, node, origin);

  if (variable != NULL && variable->companion.text != NULL)
    *origin = variable->companion;
  else if (is_null (node) || !cls_node_is_address (node))
    *origin = new_origin (self, "__CLS_NOWHERE");
  else
    {
      *origin = self->unknown;
      self->looks_up_objects = TRUE;
    }
  return cls_emit (self, node);
}
