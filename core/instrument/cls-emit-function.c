/* Functions: their new parameters, what they do first, and for a kernel its entry in the tables. */
#include "cls-emitter.h"

static ClsParameter
describe_parameter (ClsEmitter *self, const ClsSyntaxVariable *variable)
{
  ClsParameter parameter = {
    .name = variable->name,
    .object = -1,
    .location = cls_emitter_locate (self, cls_cursor_get_offset (variable->cursor)),
  };
  CXType type = variable->type;

  if (cls_variable_is_pointer (variable))
    {
      parameter.kind = CLS_PARAMETER_POINTER;
      type = cls_clang_type_get_target (type, &parameter.space);
      parameter.is_const =
          clang_isConstQualifiedType (type)
          || (cls_clang_type_is_array (variable->type) && clang_isConstQualifiedType (variable->type))
          || parameter.space == CLS_SPACE_CONSTANT;
    }
  else if (type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLImage3dRW)
    {
      parameter.kind = CLS_PARAMETER_IMAGE;
      parameter.space = CLS_SPACE_GLOBAL;
      parameter.is_const = type.kind <= CXType_OCLImage3dRO;
    }
  else if (type.kind == CXType_OCLSampler)
    parameter.kind = CLS_PARAMETER_SAMPLER;
  parameter.type = cls_clang_type_describe (self->program, cls_clang_type_get_innermost (type));
  return parameter;
}

/* Adds the object behind a kernel's pointer or image, and returns its origin. */
static ClsOrigin
add_parameter_object (ClsEmitter *self, const ClsSyntaxVariable *variable, ClsParameter *parameter,
                      guint index)
{
  ClsSpace space;
  CXType target = cls_variable_is_pointer (variable) ? cls_clang_type_get_target (variable->type, &space)
                                                     : variable->type;
  ClsObject object = {
    .name = parameter->name,
    .space = parameter->space,
    .type = parameter->type,
    .kernel = self->kernel,
    .parameter = (int) index,
    .row_length = cls_clang_type_is_array (target) ? MAX (clang_getArraySize (target), 0) : 0,
    .location = parameter->location,
  };
  ClsOrigin origin;

  parameter->object = (int) cls_emitter_add_object (self, object, &origin.vertex);
  origin.text = cls_emitter_bind (self, parameter->name, parameter->object);
  if (parameter->kind == CLS_PARAMETER_IMAGE)
    cls_flow_use (self->flow, origin.vertex,
                  (ClsUse){ .read = TRUE, .written = !parameter->is_const, .opaque = TRUE });
  return origin;
}

static void
receive_pointer (ClsEmitter *self, const ClsSyntaxVariable *parameter, ClsOrigin origin, GString *prologue)
{
  ClsSpace space;

  cls_clang_type_get_target (parameter->type, &space);
  if (parameter->companion.text == NULL)
    g_string_append_printf (prologue, "%s\n", cls_emitter_remember (self, origin, space));
  else
    {
      cls_flow_connect (self->flow, origin.vertex, parameter->companion.vertex);
      g_string_append_printf (prologue, "%s = %s;\n", parameter->companion.text, origin.text);

      /* Another work-item may hand this one a pointer into the buffer. That makes no flow by itself. */
      if (self->kernel >= 0)
        g_string_append_printf (prologue, "__cls_remember (__cls, %s, %d);\n", parameter->companion.text,
                                space);
    }
}

static void
begin_kernel (ClsEmitter *self, GString *prologue)
{
  const ClsSyntaxFunction *function = self->function;
  ClsKernel kernel = {
    .name = function->name,
    .location = cls_emitter_locate (self, cls_cursor_get_offset (function->node->cursor)),
    .parameters = g_array_new (FALSE, FALSE, sizeof (ClsParameter)),
    .gaps = g_array_new (FALSE, FALSE, sizeof (ClsGap)),
    .has_barrier = function->body->has_barrier,
  };

  memcpy (kernel.required_size, function->required_size, sizeof kernel.required_size);
  g_string_append (prologue, "if (!__cls_begin (__cls, __cls_state)) return;\n");
  for (guint i = 0; i < function->parameters->len; i++)
    {
      const ClsSyntaxVariable *variable = function->parameters->pdata[i];
      ClsParameter parameter = describe_parameter (self, variable);

      if (parameter.kind == CLS_PARAMETER_POINTER)
        receive_pointer (self, variable, add_parameter_object (self, variable, &parameter, i), prologue);
      else if (parameter.kind == CLS_PARAMETER_IMAGE)
        add_parameter_object (self, variable, &parameter, i);
      g_array_append_val (kernel.parameters, parameter);
    }
  g_array_append_val (self->program->kernels, kernel);
}

static void
begin_helper (ClsEmitter *self, GString *prologue)
{
  for (guint i = 0; i < self->function->parameters->len; i++)
    {
      const ClsSyntaxVariable *parameter = self->function->parameters->pdata[i];

      if (cls_variable_is_pointer (parameter))
        receive_pointer (
            self, parameter,
            (ClsOrigin){ cls_emitter_format (self, "__cls_given%u", i), parameter->argument_vertex },
            prologue);
    }
}

/* Also notes atomics, which reads that come before them need to know of. */
static void
prepare_variables (ClsEmitter *self, ClsNode *node)
{
  if (node->kind == CXCursor_CallExpr && node->callee == NULL && g_str_has_prefix (node->name, "atom"))
    {
      self->function->has_atomics = TRUE;
      self->function->has_exchange |= g_str_has_suffix (node->name, "xchg");
    }
  if (node->kind == CXCursor_VarDecl && node->variable != NULL)
    {
      if (node->variable->space == CLS_SPACE_LOCAL && self->kernel < 0)
        cls_emitter_give_up (self, "a kernel with local variables is called from another kernel");
      cls_emitter_prepare_variable (self, node->variable);
    }
  for (guint i = 0; i < node->n_children; i++)
    prepare_variables (self, node->children[i]);
}

static const char *
emit_statements (ClsEmitter *self, guint from)
{
  ClsNode rest = *self->function->body;

  rest.start = from;
  rest.end--;
  return self->function->is_masked ? cls_emit_masked_body (self, from)
                                   : cls_emitter_splice (self, &rest, NULL);
}

gboolean
cls_emitter_ends_in_barrier (const ClsEmitter *self)
{
  return self->kernel >= 0 && (self->function->body->has_barrier || self->function->has_copies);
}

static void
emit_body (ClsEmitter *self, GString *out)
{
  ClsSyntaxFunction *function = self->function;
  g_autoptr (GString) prologue = g_string_new (NULL);
  const char *statements;

  /* A pragma that must open the block stays in front. */
  guint from = function->body->n_children > 0 ? function->body->children[0]->start : function->body->end - 1;

  g_string_assign (self->declarations, self->kernel >= 0 ? "__cls_context __cls[1];\n" : "");
  self->jumps = (ClsJumps){ 0 };
  for (guint i = 0; i < function->parameters->len; i++)
    cls_emitter_prepare_variable (self, function->parameters->pdata[i]);
  prepare_variables (self, function->body);
  if (self->kernel >= 0)
    begin_kernel (self, prologue);
  else
    begin_helper (self, prologue);

  statements = emit_statements (self, from);

  /* PoCL copies the end of a kernel for each way into it, and then has a whole group follow the first
   * work-item to one of the copies. A last barrier leaves one way in. */
  if (cls_emitter_ends_in_barrier (self))
    statements = cls_emitter_format (self, "%s\n__cls_end: %s__CLS_SYNCHRONIZE (0);\n", statements,
                                     function->has_copies ? "__cls_check_events (__cls); " : "");
  g_string_append_printf (out, "%s\n%s%s%s}", cls_emitter_slice (self, function->body->start, from),
                          self->declarations->str, prologue->str, statements);
}

static void
emit_version (ClsEmitter *self, ClsNode *node, gboolean as_kernel, GString *out)
{
  const ClsSyntaxFunction *function = self->function;
  const char *text = self->syntax->text;
  guint name = cls_cursor_get_offset (node->cursor);
  guint open = name + strcspn (text + name, "("), close = cls_text_find_close (text, open, NULL);
  gboolean is_definition = node == function->node, is_copy = function->is_kernel && !as_kernel;

  if (is_copy)
    g_string_append_printf (out, "void %s (", cls_emitter_name_helper (self, function));
  else
    g_string_append (out, cls_emitter_slice (self, node->start, open + 1));
  if (function->parameters->len > 0)
    g_string_append_printf (out, "%s, ", cls_emitter_slice (self, open + 1, close));
  g_string_append (out, as_kernel ? "__global ClsState *__cls_state" : "__CLS_CONTEXT");
  for (guint i = 0; !as_kernel && i < function->parameters->len; i++)
    if (cls_variable_is_pointer (function->parameters->pdata[i]))
      g_string_append_printf (out, ", __cls_origin __cls_given%u", i);
  g_string_append (
      out,
      is_copy ? ")" : cls_emitter_slice (self, close, is_definition ? function->body->start : node->end));

  self->kernel = as_kernel ? (int) self->program->kernels->len : -1;
  if (is_definition)
    emit_body (self, out);
}

void
cls_emit_function (ClsEmitter *self, ClsNode *node, GString *out)
{
  self->function = node->callee;
  g_string_append (out, cls_emitter_mark_line (self, node));
  emit_version (self, node, self->function->is_kernel, out);
  if (self->function->is_kernel && self->function->is_called)
    {
      g_string_append (out, node == self->function->node ? "\n" : ";\n");
      emit_version (self, node, FALSE, out);
    }
  g_ptr_array_set_size (self->scraps, 0);
  self->scrap_bytes = 0;
}
