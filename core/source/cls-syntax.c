#include "cls-syntax.h"

#include "cls-clang.h"
#include "cls-limits.h"
#include "cls-node.h"
#include "cls-required-size.h"
#include "cls-value-type.h"

#define SOURCE_NAME "expanded.cl"
#define PRELUDE_NAME "/clscope/prelude.h"

typedef struct
{
  guint offset;
  ClsDiagnostic diagnostic;
} Mistake;

typedef struct
{
  ClsSyntax *syntax;
  ClsSyntaxFunction *function;
  ClsNode *parent;
  GPtrArray *children;
  guint depth;
} Builder;

static guint
get_offset (CXSourceLocation location)
{
  unsigned offset = 0;

  clang_getFileLocation (location, NULL, NULL, NULL, &offset);
  return offset;
}

guint
cls_cursor_get_offset (CXCursor cursor)
{
  return get_offset (clang_getCursorLocation (cursor));
}

static gboolean
is_in_source (CXCursor cursor)
{
  return clang_Location_isFromMainFile (clang_getCursorLocation (cursor));
}

static gpointer
get_key (CXCursor cursor)
{
  return GUINT_TO_POINTER (cls_cursor_get_offset (cursor) + 1);
}

static ClsSyntaxVariable *
get_variable (ClsSyntax *self, CXCursor cursor)
{
  ClsSyntaxVariable *variable;

  if ((cursor.kind != CXCursor_VarDecl && cursor.kind != CXCursor_ParmDecl) || !is_in_source (cursor))
    return NULL;
  variable = g_hash_table_lookup (self->variables, get_key (cursor));
  if (variable != NULL)
    return variable;

  variable = g_new0 (ClsSyntaxVariable, 1);
  variable->name = cls_clang_string_keep (self->program, clang_getCursorSpelling (cursor));
  variable->cursor = cursor;
  variable->type = clang_getCanonicalType (clang_getCursorType (cursor));
  variable->is_parameter = cursor.kind == CXCursor_ParmDecl;
  variable->space = variable->is_parameter ? CLS_SPACE_PRIVATE : cls_clang_type_get_space (variable->type);
  variable->has_initializer = !clang_Cursor_isNull (clang_Cursor_getVarDeclInitializer (cursor));
  variable->object = -1;
  g_hash_table_insert (self->variables, get_key (cursor), variable);
  return variable;
}

/* NULL for a built-in function, even where the source declares it. */
static ClsSyntaxFunction *
get_function (ClsSyntax *self, CXCursor cursor)
{
  CXCursor definition = clang_getCursorDefinition (cursor);
  ClsSyntaxFunction *function;

  if (definition.kind != CXCursor_FunctionDecl || !is_in_source (definition))
    return NULL;
  function = g_hash_table_lookup (self->definitions, get_key (definition));
  if (function != NULL)
    return function;

  function = g_new0 (ClsSyntaxFunction, 1);
  function->name = cls_clang_string_keep (self->program, clang_getCursorSpelling (definition));
  function->parameters = g_ptr_array_new ();
  function->callees = g_ptr_array_new ();
  function->gaps = g_array_new (FALSE, FALSE, sizeof (ClsGap));
  for (int i = 0; i < clang_Cursor_getNumArguments (definition); i++)
    g_ptr_array_add (function->parameters, get_variable (self, clang_Cursor_getArgument (definition, i)));
  g_hash_table_insert (self->definitions, get_key (definition), function);
  g_ptr_array_add (self->functions, function);
  return function;
}

static void
free_function (gpointer data)
{
  ClsSyntaxFunction *function = data;

  g_ptr_array_unref (function->parameters);
  g_ptr_array_unref (function->callees);
  g_array_unref (function->gaps);
  g_free (function);
}

static void
free_node (gpointer data)
{
  g_free (((ClsNode *) data)->children);
  g_free (data);
}

/* The operator is whatever stands between the operands. Inside one of the header's macros, where all
 * nodes share one extent, that is nothing. */
static void
read_operator (ClsNode *node, const char *text)
{
  const ClsNode *first = node->children[0];
  guint from = first->end, to = node->n_children > 1 ? node->children[1]->start : node->end, length = 0;

  if (node->kind == CXCursor_UnaryOperator && node->start < first->start)
    {
      from = node->start;
      to = first->start;
    }
  for (; from < to && length < sizeof node->operator_text - 1; from++)
    if (!g_ascii_isspace (text[from]))
      node->operator_text[length++] = text[from];

  if (node->kind == CXCursor_UnexposedExpr)
    {
      gboolean is_swizzle = node->n_children == 1 && node->start == first->start
                            && (node->operator_text[0] == '.' || node->operator_text[0] == '-');

      g_strlcpy (node->operator_text, is_swizzle ? "." : "", sizeof node->operator_text);
    }
}

/* To clang, `(float4) (x)` ends before its last parenthesis, and so does whatever ends with it. */
static void
mend_extent (ClsNode *node, const char *text)
{
  if (node->kind == CXCursor_CStyleCastExpr && node->type.kind == CXType_ExtVector
      && text[node->start] == '(')
    {
      guint operand = cls_text_find_close (text, node->start, NULL) + 1;

      operand += strspn (text + operand, " \t\n");
      if (text[operand] == '(')
        node->end = MAX (node->end, cls_text_find_close (text, operand, NULL) + 1);
    }
  if (node->n_children > 0)
    node->end = MAX (node->end, cls_node_get_last (node)->end);
}

static void
mark_escape (ClsNode *node)
{
  ClsSyntaxVariable *variable = cls_node_get_root (node);

  if (variable != NULL)
    variable->escapes = TRUE;
}

static void
annotate (Builder *builder, ClsNode *node)
{
  ClsSyntax *syntax = builder->syntax;

  if (node->kind == CXCursor_VarDecl)
    node->variable = get_variable (syntax, node->cursor);
  else if (node->kind == CXCursor_DeclRefExpr)
    node->variable = get_variable (syntax, clang_getCursorReferenced (node->cursor));
  else if (node->kind == CXCursor_CallExpr)
    {
      node->name = cls_clang_string_keep (syntax->program, clang_getCursorSpelling (node->cursor));
      node->callee = get_function (syntax, clang_getCursorReferenced (node->cursor));
      if (node->callee != NULL && !g_ptr_array_find (builder->function->callees, node->callee, NULL))
        {
          node->callee->is_called = TRUE;
          g_ptr_array_add (builder->function->callees, node->callee);
        }
    }
  else if (node->n_children > 0
           && (node->kind == CXCursor_UnaryOperator || node->kind == CXCursor_BinaryOperator
               || node->kind == CXCursor_CompoundAssignOperator || node->kind == CXCursor_UnexposedExpr))
    read_operator (node, syntax->text);

  if (node->kind == CXCursor_UnaryOperator && cls_node_has_operator (node, "&"))
    mark_escape (node->children[0]);
  for (guint i = 0; i < node->n_children; i++)
    {
      ClsNode *child = node->children[i];
      gboolean decays = child->type.kind == CXType_Pointer && cls_node_is_implicit (child)
                        && cls_node_is_array (cls_node_strip (child));

      if ((decays && node->kind != CXCursor_ArraySubscriptExpr) || node->kind == CXCursor_GCCAsmStmt)
        mark_escape (child);
    }
}

static enum CXChildVisitResult visit_child (CXCursor cursor, CXCursor parent, CXClientData data);

/* The operand of sizeof is never evaluated, and a body with a mistake in it has no sound tree. */
static gboolean
has_parts_to_trace (const Builder *builder, CXCursor cursor)
{
  if (cursor.kind == CXCursor_CompoundStmt)
    return builder->function->obstacle.reason == NULL;
  return cursor.kind != CXCursor_UnaryExpr;
}

static ClsNode *
build_node (Builder *outer, CXCursor cursor)
{
  CXSourceRange extent = clang_getCursorExtent (cursor);
  ClsNode *node = g_new0 (ClsNode, 1);
  Builder inner = { outer->syntax, outer->function, node, g_ptr_array_new (), outer->depth + 1 };

  g_ptr_array_add (outer->syntax->nodes, node);
  node->cursor = cursor;
  node->kind = cursor.kind;
  node->type = clang_getCanonicalType (clang_getCursorType (cursor));
  node->start = get_offset (clang_getRangeStart (extent));
  node->end = MAX (get_offset (clang_getRangeEnd (extent)), node->start);
  node->parent = outer->parent;

  if (inner.depth > CLS_MAX_SYNTAX_DEPTH)
    outer->syntax->is_too_deep = TRUE;
  else if (has_parts_to_trace (outer, cursor))
    clang_visitChildren (cursor, visit_child, &inner);
  node->n_children = inner.children->len;
  node->children = (ClsNode **) g_ptr_array_free (inner.children, FALSE);
  mend_extent (node, outer->syntax->text);
  if (!outer->syntax->is_too_deep)
    annotate (outer, node);
  return node;
}

static enum CXChildVisitResult
visit_child (CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
  Builder *builder = data;

  if (clang_isExpression (cursor.kind) || clang_isStatement (cursor.kind) || cursor.kind == CXCursor_VarDecl)
    g_ptr_array_add (builder->children, build_node (builder, cursor));
  else if (cursor.kind == CXCursor_UnexposedAttr && builder->parent->kind == CXCursor_FunctionDecl)
    {
      const char *word = builder->syntax->text + cls_cursor_get_offset (cursor);

      if (is_in_source (cursor) && (g_str_has_prefix (word, "kernel") || g_str_has_prefix (word, "__kernel")))
        builder->function->is_kernel = TRUE;
    }
  return CXChildVisit_Continue;
}

/* Makes the mistakes inside a function's definition its obstacle. */
static void
claim_mistakes (ClsSyntax *self, ClsSyntaxFunction *function, CXCursor definition)
{
  const CXSourceRange extent = clang_getCursorExtent (definition);

  for (guint i = self->mistakes->len; i-- > 0;)
    {
      const Mistake *mistake = &g_array_index (self->mistakes, Mistake, i);
      g_autofree char *reason = NULL;

      if (clang_isInvalidDeclaration (definition)
          || mistake->offset < get_offset (clang_getRangeStart (extent))
          || mistake->offset >= get_offset (clang_getRangeEnd (extent)))
        continue;
      reason = g_strdup_printf ("clang cannot read what the device builds (%s)", mistake->diagnostic.message);
      function->obstacle = (ClsGap){ mistake->diagnostic.location, cls_program_keep (self->program, reason) };
      g_array_remove_index (self->mistakes, i);
    }
}

static enum CXChildVisitResult
visit_declaration (CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
  Builder builder = { .syntax = data };
  ClsNode *node;

  if (cursor.kind != CXCursor_FunctionDecl || !is_in_source (cursor))
    return CXChildVisit_Continue;
  builder.function = get_function (builder.syntax, cursor);
  if (builder.function == NULL)
    return CXChildVisit_Continue;

  if (clang_isCursorDefinition (cursor))
    claim_mistakes (builder.syntax, builder.function, cursor);
  node = build_node (&builder, cursor);
  node->callee = builder.function;
  if (clang_isCursorDefinition (cursor))
    {
      builder.function->node = node;
      builder.function->body = cls_node_get_last (node);
    }
  g_ptr_array_add (builder.syntax->declarations, node);
  return CXChildVisit_Continue;
}

/* as_float() and its kin are macros in clang's header, and extents inside macros are of no use. */
static char *
write_prelude (const ClsDialect *dialect)
{
  static const char *const widths[] = { "", "2", "3", "4", "8", "16" };
  GString *text = g_string_new ("#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable\n");

  for (ClsType type = 0; type < CLS_N_TYPES; type++)
    {
      const char *name = cls_type_get_name (type);
      const char *needs = type == CLS_TYPE_HALF     ? "cl_khr_fp16"
                          : type == CLS_TYPE_DOUBLE ? "cl_khr_fp64"
                                                    : "";

      if (strstr (dialect->extensions, needs) == NULL)
        continue;
      if (*needs != '\0')
        g_string_append_printf (text, "#pragma OPENCL EXTENSION %s : enable\n", needs);
      for (gsize i = 0; i < G_N_ELEMENTS (widths); i++)
        g_string_append_printf (text, "#undef as_%s%s\n__attribute__ ((overloadable)) %s%s as_%s%s (...);\n",
                                name, widths[i], name, widths[i], name, widths[i]);
    }
  return g_string_free (text, FALSE);
}

static void
collect_mistakes (ClsSyntax *self, const GArray *lines)
{
  const gsize length = strlen (self->text);
  for (guint i = 0; i < clang_getNumDiagnostics (self->unit); i++)
    {
      CXDiagnostic diagnostic = clang_getDiagnostic (self->unit, i);

      const guint offset = get_offset (clang_getDiagnosticLocation (diagnostic));

      /* What follows the source only repeats parts of it. */
      if (clang_getDiagnosticSeverity (diagnostic) >= CXDiagnostic_Error && offset <= length)
        {
          const Mistake mistake = {
            offset,
            { cls_lines_locate (lines, offset),
              cls_clang_string_keep (self->program, clang_getDiagnosticSpelling (diagnostic)) },
          };

          g_array_append_val (self->mistakes, mistake);
        }
      clang_disposeDiagnostic (diagnostic);
    }
}

static enum CXErrorCode
parse (ClsSyntax *self, const ClsOptions *options, const ClsDialect *dialect, const char *headers)
{
  /* Declaring the built-in functions on demand is ten times faster than reading their header. */
  const char *const fixed[] = { "-isystem", headers,
                                "-Xclang",  "-finclude-default-header",
                                "-Xclang",  "-fdeclare-opencl-builtins",
                                "-include", PRELUDE_NAME };
  g_autoptr (GPtrArray) arguments = cls_language_arguments_new (options, dialect);
  g_autofree char *prelude = write_prelude (dialect);
  g_autofree char *text = cls_required_sizes_append (self->text);
  struct CXUnsavedFile files[] = {
    { SOURCE_NAME, text, strlen (text) },
    { PRELUDE_NAME, prelude, strlen (prelude) },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (fixed); i++)
    g_ptr_array_add (arguments, g_strdup (fixed[i]));
  return clang_parseTranslationUnit2 (self->index, SOURCE_NAME, (const char *const *) arguments->pdata,
                                      (int) arguments->len, files, G_N_ELEMENTS (files), 0, &self->unit);
}

/* Clang recurses once for each operator of an expression, and a deep enough one overflows its stack. */
static gboolean
check_operator_count (const char *text, GError **error)
{
  guint operators = 0;

  for (; *text != '\0' && operators <= CLS_MAX_OPERATORS; text++)
    if (strchr (";{},", *text) != NULL)
      operators = 0;
    else if (strchr ("+-*/%&|^!~?<>=(", *text) != NULL)
      operators++;
  return operators <= CLS_MAX_OPERATORS
         || cls_fail (error, CLS_ERROR_LIMIT, "one expression has more than the limit of %d operators",
                      CLS_MAX_OPERATORS);
}

ClsSyntax *
cls_syntax_new (ClsProgram *program, const GArray *lines, const ClsOptions *options,
                const ClsDialect *dialect, GError **error)
{
  const char *headers = cls_clang_get_headers (error);
  g_autoptr (ClsSyntax) self = NULL;

  if (headers == NULL || !check_operator_count (program->expanded, error))
    return NULL;

  self = g_new0 (ClsSyntax, 1);
  self->text = program->expanded;
  self->program = program;
  self->declarations = g_ptr_array_new ();
  self->functions = g_ptr_array_new_with_free_func (free_function);
  self->mistakes = g_array_new (FALSE, FALSE, sizeof (Mistake));
  self->nodes = g_ptr_array_new_with_free_func (free_node);
  self->variables = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->definitions = g_hash_table_new (NULL, NULL);
  self->index = clang_createIndex (0, 0);
  if (parse (self, options, dialect, headers) != CXError_Success)
    {
      cls_fail (error, CLS_ERROR_UNSUPPORTED, "libclang could not read it");
      return NULL;
    }

  collect_mistakes (self, lines);
  if (self->mistakes->len == 0 || dialect->is_lenient)
    clang_visitChildren (clang_getTranslationUnitCursor (self->unit), visit_declaration, self);
  for (guint i = 0; i < self->mistakes->len; i++)
    {
      const ClsDiagnostic *mistake = &g_array_index (self->mistakes, Mistake, i).diagnostic;

      cls_program_add_error (program, &mistake->location, mistake->message);
    }
  cls_required_sizes_read (self);
  if (self->is_too_deep)
    {
      cls_fail (error, CLS_ERROR_LIMIT, "its statements and expressions nest deeper than the limit of %d",
                CLS_MAX_SYNTAX_DEPTH);
      return NULL;
    }
  return g_steal_pointer (&self);
}

void
cls_syntax_free (ClsSyntax *self)
{
  g_ptr_array_unref (self->declarations);
  g_ptr_array_unref (self->functions);
  g_array_unref (self->mistakes);
  g_ptr_array_unref (self->nodes);
  g_hash_table_unref (self->variables);
  g_hash_table_unref (self->definitions);
  clang_disposeTranslationUnit (self->unit);
  clang_disposeIndex (self->index);
  g_free (self);
}
