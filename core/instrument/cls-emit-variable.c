/* Declarations, and private variables that are read before anything was stored in them. Such a variable
 * gets flags for its parts, as kernels/trace/private.cl describes. */
#include "cls-arithmetic.h"
#include "cls-emitter.h"
#include "cls-value-use.h"

static const char *
clear_flags (ClsEmitter *self, const ClsSyntaxVariable *variable)
{
  return cls_emitter_format (self, "__cls_fill_flags (%s, %u, 0); ", variable->set_flags,
                             variable->n_flag_words);
}

void
cls_emitter_prepare_variable (ClsEmitter *self, ClsSyntaxVariable *variable)
{
  CXType element = cls_clang_type_get_innermost (variable->type);
  gboolean has_array = FALSE;

  variable->companion = (ClsOrigin){ NULL, 0 };
  variable->set_flags = NULL;
  if (variable->space != CLS_SPACE_PRIVATE)
    return;
  if (cls_variable_is_pointer (variable) && !variable->escapes)
    variable->companion = cls_emitter_declare_origin (self);
  if (variable->is_parameter || variable->has_initializer || element.kind == CXType_OCLEvent
      || (cls_clang_type_spell (self->program, element) == NULL
          && variable->type.kind == CXType_ConstantArray))
    return;

  variable->part_shift = g_bit_nth_lsf (cls_clang_type_get_grain (variable->type, &has_array), -1);
  variable->n_flag_words =
      MAX (cls_divide_up (MAX (clang_Type_getSizeOf (variable->type), 0) >> variable->part_shift, 64), 1);

  /* A helper that is handed its address must reach the flags too, as must the hook of an array's access, so
   * those lie in the context. */
  if (variable->escapes || has_array)
    {
      if (variable->shared_flag == 0)
        {
          variable->shared_flag = self->n_shared_flags + 1;
          self->n_shared_flags += variable->n_flag_words;
        }
      variable->set_flags = cls_emitter_format (self, "__cls->is_set + %u", variable->shared_flag);
    }
  else
    {
      variable->set_flags = cls_emitter_name (self, "is_set");
      g_string_append_printf (self->declarations, "ulong %s[%u]; ", variable->set_flags,
                              variable->n_flag_words);
    }
  g_string_append_printf (self->declarations, "%s\n", clear_flags (self, variable));
}

static const char *
emit_initializer (ClsEmitter *self, ClsSyntaxVariable *variable, ClsNode *initializer)
{
  if (variable->type.kind != CXType_Pointer || initializer->kind == CXCursor_InitListExpr)
    {
      variable->companion.text = NULL;
      return cls_emit (self, initializer);
    }
  return variable->companion.text != NULL ? cls_emit_pointer_into (self, initializer, variable->companion)
                                          : cls_emit_escaping_pointer (self, initializer);
}

/* An undefined value would let the compiler drop checks that depend on it. */
static gboolean
needs_zero (ClsEmitter *self, const ClsNode *declarator)
{
  const char *next = self->syntax->text + declarator->end;

  next += strspn (next, " \t\n");
  if (*next != ',' && *next != ';')
    return FALSE;
  return declarator->variable->type.kind == CXType_OCLEvent
         || (declarator->variable->set_flags != NULL
             && cls_clang_type_describe (self->program, declarator->variable->type).is_numeric);
}

/* The declarators of one statement all start at its type, so only their ends are changed. */
static void
emit_declarators (ClsEmitter *self, const ClsNode *node, GString *out)
{
  guint done = node->start;

  for (guint i = 0; i < node->n_children; i++)
    {
      const ClsNode *child = node->children[i];
      ClsNode *initializer = cls_node_get_initializer (child);

      if (child->kind != CXCursor_VarDecl || child->variable == NULL
          || child->variable->space != CLS_SPACE_PRIVATE)
        continue;
      if (initializer != NULL)
        {
          g_string_append (out, cls_emitter_slice (self, done, initializer->start));
          g_string_append (out, emit_initializer (self, child->variable, initializer));
          done = initializer->end;
        }
      else if (needs_zero (self, child))
        {
          g_string_append_printf (out, "%s = 0", cls_emitter_slice (self, done, child->end));
          done = child->end;
        }
    }
  g_string_append (out, cls_emitter_slice (self, done, node->end));
}

/* From its declaration on, a local variable's origin is kept rather than looked up at each access. */
static void
keep_origin (ClsEmitter *self, ClsSyntaxVariable *variable, GString *out)
{
  ClsOrigin bound = cls_emitter_get_storage (self, variable);

  variable->storage.text = cls_emitter_declare_origin (self).text;
  g_string_append_printf (out, " %s = %s; %s", variable->storage.text, bound.text,
                          cls_emitter_remember (self, variable->storage, CLS_SPACE_LOCAL));
}

/* A later declarator may use or set an earlier one, as in `float c, s = sincos (x, &c)`. */
const char *
cls_emit_declaration (ClsEmitter *self, ClsNode *node)
{
  guint n_in_block = node->parent->kind == CXCursor_CompoundStmt ? node->n_children : 0;
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < n_in_block; i++)
    if (node->children[i]->variable != NULL && node->children[i]->variable->set_flags != NULL)
      g_string_append (out, clear_flags (self, node->children[i]->variable));
  emit_declarators (self, node, out);
  for (guint i = 0; i < n_in_block; i++)
    if (node->children[i]->variable != NULL && node->children[i]->variable->space == CLS_SPACE_LOCAL)
      keep_origin (self, node->children[i]->variable, out);
  return cls_emitter_take (self, out);
}

static gboolean
is_discarded (const ClsNode *node)
{
  const ClsNode *user = node->parent;

  while (user->kind == CXCursor_ParenExpr || cls_node_is_implicit (user))
    user = user->parent;
  return user->kind == CXCursor_CStyleCastExpr && user->type.kind == CXType_Void;
}

/* The arguments that name @part of @variable and what is done to it: its offset, size and shape. */
static const char *
describe_access (ClsEmitter *self, const ClsSyntaxVariable *variable, const ClsLvalue *part, guint flags)
{
  const gboolean is_whole = (long long) part->type.size == clang_Type_getSizeOf (variable->type);
  const char *offset =
      is_whole ? "0" : cls_emitter_format (self, "(size_t) %s - (size_t) &%s", part->address, variable->name);

  return cls_emitter_format (self, "%s, %zu, %#xu", offset, MAX (part->type.size, 1),
                             cls_lvalue_get_shape (part, flags));
}

/* Wraps @text, which reads, assigns or updates a part of a variable by its name, with the care of its flags.
 */
const char *
cls_emitter_watch_variable (ClsEmitter *self, ClsNode *node, const char *text)
{
  gboolean writes = cls_node_is_assignment (node) || cls_node_is_update (node);
  ClsNode *target = writes ? node->children[0] : node;
  ClsSyntaxVariable *variable = cls_node_get_root (target);
  const char *result;
  ClsLvalue part;

  if (variable == NULL || variable->set_flags == NULL || cls_emitter_is_traced (target)
      || (!writes && is_discarded (node)))
    return text;

  part = cls_emitter_describe_part (self, target);
  part.is_update = cls_node_is_update (node);
  if (!cls_node_is_assignment (node))
    {
      ClsSite site = { .kind = CLS_SITE_VARIABLE,
                       .is_update = writes,
                       .is_matched = cls_value_is_matched (node, self->function) };

      cls_emitter_get_storage (self, variable);
      text = cls_emitter_format (self, "(__CLS_USE (%s, %u, &%s, %s, %u, %d), %s)", variable->set_flags,
                                 variable->part_shift, variable->name,
                                 describe_access (self, variable, &part, CLS_SHAPE_READS),
                                 cls_emitter_add_site (self, target, site), variable->object, text);
    }
  if (!writes)
    return text;

  result = cls_emitter_name (self, "result");
  return cls_emitter_format (self, "({ %s %s = (%s); __cls_touch_parts (%s, %u, %s); %s; })",
                             cls_emitter_spell (self, node->type), result, text, variable->set_flags,
                             variable->part_shift, describe_access (self, variable, &part, CLS_SHAPE_WRITES),
                             result);
}
