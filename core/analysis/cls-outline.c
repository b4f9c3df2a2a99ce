/* Finds the functions, statements and variables among a source's tokens. It knows no types by name: a
 * declaration is a word, perhaps stars, and another word. */
#include "cls-outline.h"

#include <stdlib.h>
#include <string.h>

#define MAX_NESTING 100
#define MAX_ALIASES 8 /* typedefs and macros between a type's name and its spelling */
#define QUALIFIERS                                                                                           \
  CLS_SPACES " const volatile restrict __restrict __restrict__ static struct enum union read_only "          \
             "__read_only write_only __write_only"

static ClsToken *
edit_token (ClsOutline *self, int token)
{
  return &g_array_index (self->tokens, ClsToken, token);
}

static int
skip_qualifiers (const ClsOutline *self, int token)
{
  for (;;)
    if (cls_token_is (self, token, "__attribute__"))
      token = cls_token_skip (self, token + 1);
    else if (cls_token_is (self, token, QUALIFIERS))
      token++;
    else
      return token;
}

/* Adds the variable whose declarator starts at @token. Returns the token after it, or 0 if it is none. */
static int
read_declarator (ClsOutline *self, ClsVariable variable, int token)
{
  while (cls_token_is (self, token = skip_qualifiers (self, token), "*"))
    {
      variable.is_pointer = TRUE;
      token++;
    }
  if (cls_token (self, token)->kind != CLS_TOKEN_NAME
      || !cls_token_is (self, token + 1, "= , ; [ ) __attribute__"))
    return 0;

  variable.name = cls_token (self, token)->text;
  variable.token = token++;
  variable.is_array = cls_token_is (self, token, "[");
  while (cls_token_is (self, token, "["))
    token = cls_token_skip (self, token);
  token = skip_qualifiers (self, token);
  if (cls_token_is (self, token, "="))
    {
      variable.value = cls_span_around (self, token + 1, CLS_BINDS_CHOICE);
      token = variable.value.last + 1;
    }
  g_ptr_array_add (self->variables, g_memdup2 (&variable, sizeof variable));
  return token;
}

/* @like gives the function, the scope and the place among the parameters. */
static void
read_declaration (ClsOutline *self, ClsVariable like, int first)
{
  int token = skip_qualifiers (self, first);

  if (cls_token (self, token)->kind != CLS_TOKEN_NAME
      || cls_token_is (self, token, "return goto else case typedef"))
    return;

  /* Of `unsigned long` or `GLOBAL float`, the last word names the type. */
  while (cls_token (self, skip_qualifiers (self, token + 1))->kind == CLS_TOKEN_NAME
         && !cls_token_is (self, skip_qualifiers (self, token + 1) + 1, "= , ; [ ) __attribute__")
         && token < like.scope_end)
    token = skip_qualifiers (self, token + 1);

  like.type = token;
  like.specifiers = (ClsSpan){ first, skip_qualifiers (self, token + 1) - 1 };
  do
    token = read_declarator (self, like, token + 1);
  while (like.parameter < 0 && cls_token_is (self, token, ","));
}

static void
read_head (ClsOutline *self, ClsStatement *statement, int opening)
{
  ClsSpan inside = cls_span_inside (self, opening);
  int first = cls_span_find (self, inside, ";");
  int second = first != 0 ? cls_span_find (self, (ClsSpan){ first + 1, inside.last }, ";") : 0;

  statement->condition = inside;
  if (second != 0)
    {
      statement->start = (ClsSpan){ inside.first, first - 1 };
      statement->condition = (ClsSpan){ first + 1, second - 1 };
      statement->step = (ClsSpan){ second + 1, inside.last };
    }
}

static int
find_semicolon (const ClsOutline *self, int token, int limit)
{
  while (token < limit && !cls_token_is (self, token, ";"))
    token = cls_token_skip (self, token);
  return MIN (token, limit);
}

/* Reads the statement at @first, which ends by @limit at the latest. */
static const ClsStatement *
read_statement (ClsOutline *self, const ClsStatement *parent, int first, int limit, guint depth)
{
  ClsStatement *statement = g_new0 (ClsStatement, 1);
  int after_head = cls_token_is (self, first + 1, "(") ? cls_token_skip (self, first + 1) : 0;
  gboolean may_nest = depth < MAX_NESTING && first < limit;

  g_ptr_array_add (self->statements, statement);
  statement->parent = parent;
  statement->span.first = first;
  if (may_nest && cls_token_is (self, first, "{"))
    {
      statement->kind = CLS_STATEMENT_BLOCK;
      statement->span.last = cls_token_skip (self, first) - 1;
      for (int i = first + 1; i < statement->span.last;)
        i = read_statement (self, statement, i, statement->span.last - 1, depth + 1)->span.last + 1;
    }
  else if (may_nest && cls_token_is (self, first, "do"))
    {
      statement->kind = CLS_STATEMENT_LOOP;
      statement->body = read_statement (self, statement, first + 1, limit, depth + 1);
      read_head (self, statement, statement->body->span.last + 2);
      statement->span.last = find_semicolon (self, statement->body->span.last + 1, limit);
    }
  else if (may_nest && after_head != 0 && after_head <= limit
           && (cls_token_is (self, first, "if for while") || cls_token_is (self, after_head, "{")))
    {
      statement->kind = cls_token_is (self, first, "if switch") ? CLS_STATEMENT_IF : CLS_STATEMENT_LOOP;
      if (cls_token_is (self, first, "if for while switch"))
        read_head (self, statement, first + 1);
      statement->body = read_statement (self, statement, after_head, limit, depth + 1);
      statement->span.last = statement->body->span.last;
      if (cls_token_is (self, first, "if") && cls_token_is (self, statement->span.last + 1, "else"))
        {
          statement->otherwise = read_statement (self, statement, statement->span.last + 2, limit, depth + 1);
          statement->span.last = statement->otherwise->span.last;
        }
    }
  else
    statement->span.last = MAX (first, find_semicolon (self, first, limit));
  return statement;
}

static void
read_function (ClsOutline *self, int first, int opening, int body)
{
  ClsFunction *function = g_new0 (ClsFunction, 1);
  int end = cls_token (self, body)->partner;
  guint first_statement = self->statements->len;
  ClsSpan parameter;

  *function = (ClsFunction){ opening - 1, opening, body, first, FALSE };
  function->is_kernel = cls_span_reaches (self, (ClsSpan){ first, opening - 2 }, "kernel __kernel");
  g_ptr_array_add (self->functions, function);
  for (int i = first; i <= end; i++)
    edit_token (self, i)->function = function;

  for (int i = 0; !cls_span_is_empty (parameter = cls_span_of_argument (self, opening, i)); i++)
    read_declaration (self, (ClsVariable){ .function = function, .scope_end = end, .parameter = i },
                      parameter.first);

  read_statement (self, NULL, body, end, 0);
  for (guint i = first_statement; i < self->statements->len; i++)
    {
      const ClsStatement *statement = self->statements->pdata[i];
      ClsVariable like = { .function = function, .scope_end = statement->span.last, .parameter = -1 };

      for (int token = statement->span.first; token <= MIN (statement->span.last, end); token++)
        edit_token (self, token)->statement = statement;
      if (!cls_span_is_empty (statement->start))
        read_declaration (self, like, statement->start.first);
      else if (statement->kind == CLS_STATEMENT_SIMPLE && statement->parent != NULL)
        {
          like.scope_end = statement->parent->span.last;
          read_declaration (self, like, statement->span.first);
        }
    }
}

static void
read_functions (ClsOutline *self)
{
  int first = 1, opening = 0;

  for (int i = 1; i < self->n_code; i = cls_token_skip (self, i))
    if (cls_token_is (self, i, "(") && !cls_token_is (self, i - 1, "__attribute__"))
      opening = i;
    else if (cls_token_is (self, i, "{ ;"))
      {
        if (opening > first && cls_token_is (self, i - 1, ")") && cls_token (self, i)->partner > i)
          read_function (self, first, opening, i);
        first = cls_token_skip (self, i);
      }
}

static void
mark_macro_use (ClsOutline *self, int token, int use)
{
  ClsMacro *macro = (ClsMacro *) cls_outline_find_macro (self, cls_token (self, token)->text);

  if (macro == NULL || macro->first_use != 0)
    return;
  macro->first_use = use;
  for (int i = macro->body.first; i <= macro->body.last; i++)
    {
      ClsToken *part = edit_token (self, i);

      part->function = cls_token (self, use)->function;
      if (part->kind != CLS_TOKEN_NAME || cls_span_find (self, macro->parameters, part->text) != 0)
        continue;
      if (!cls_token_is (self, i - 1, ". ->"))
        part->variable = cls_outline_find_variable (self, part->text, use);
      mark_macro_use (self, i, use);
    }
}

static void
note_change (ClsOutline *self, ClsVariable *variable, int token)
{
  gboolean is_pointee = cls_token_is (self, token - 1, "*") && !cls_token_is (self, token + 1, "++ --");
  gboolean is_lent = cls_token_is (self, token - 1, "&") && !cls_token_is_binary (self, token - 1)
                     && !cls_token_is (self, token + 1, "[ ->");

  if (!is_lent && !cls_token_is (self, token - 1, "++ --")
      && (is_pointee || !cls_token_is_target (self, token)))
    return;
  if (cls_token_is (self, token + 1, "=") && cls_span_is_empty (variable->value) && variable->parameter < 0)
    variable->value = cls_span_around (self, token + 2, CLS_BINDS_CHOICE);
  else
    variable->is_changed = TRUE;
}

static void
resolve_names (ClsOutline *self)
{
  for (int i = 1; i < self->n_code; i++)
    {
      ClsToken *token = edit_token (self, i);

      if (token->kind != CLS_TOKEN_NAME || token->function == NULL || cls_token_is (self, i - 1, ". ->"))
        continue;
      token->variable = cls_outline_find_variable (self, token->text, i);
      if (token->variable == NULL)
        mark_macro_use (self, i, i);
      else if (token->variable->token != i)
        note_change (self, (ClsVariable *) token->variable, i);
    }
}

ClsOutline *
cls_outline_new (const char *text, const char *appendix)
{
  ClsOutline *self = g_new0 (ClsOutline, 1);

  self->text = g_strconcat (text, "\n", appendix, NULL);
  self->own_length = strlen (text);
  self->tokens = g_array_new (FALSE, FALSE, sizeof (ClsToken));
  self->functions = g_ptr_array_new_with_free_func (g_free);
  self->statements = g_ptr_array_new_with_free_func (g_free);
  self->variables = g_ptr_array_new_with_free_func (g_free);
  self->macros = g_ptr_array_new_with_free_func (g_free);
  self->strings = g_string_chunk_new (4096);
  cls_outline_read_tokens (self);
  read_functions (self);
  resolve_names (self);
  return self;
}

void
cls_outline_free (ClsOutline *self)
{
  g_free (self->text);
  g_array_unref (self->tokens);
  g_ptr_array_unref (self->functions);
  g_ptr_array_unref (self->statements);
  g_ptr_array_unref (self->variables);
  g_ptr_array_unref (self->macros);
  g_string_chunk_free (self->strings);
  g_free (self);
}

const ClsFunction *
cls_outline_find_function (const ClsOutline *self, const char *name)
{
  for (guint i = 0; i < self->functions->len; i++)
    {
      const ClsFunction *function = self->functions->pdata[i];

      if (g_str_equal (cls_token (self, function->name)->text, name))
        return function;
    }
  return NULL;
}

/* The last definition counts, so that an option overrides a default under #ifndef. */
const ClsMacro *
cls_outline_find_macro (const ClsOutline *self, const char *name)
{
  for (guint i = self->macros->len; i-- > 0;)
    {
      const ClsMacro *macro = self->macros->pdata[i];

      if (g_str_equal (macro->name, name))
        return macro;
    }
  return NULL;
}

const ClsVariable *
cls_outline_find_variable (const ClsOutline *self, const char *name, int at)
{
  for (guint i = self->variables->len; i-- > 0;)
    {
      const ClsVariable *variable = self->variables->pdata[i];

      if (variable->token <= at && at <= variable->scope_end && g_str_equal (variable->name, name))
        return variable;
    }
  return NULL;
}

const ClsVariable *
cls_outline_find_parameter (const ClsOutline *self, const ClsFunction *function, int place)
{
  for (guint i = 0; place >= 0 && i < self->variables->len; i++)
    {
      const ClsVariable *variable = self->variables->pdata[i];

      if (variable->function == function && variable->parameter == place)
        return variable;
    }
  return NULL;
}

/* The last word of what @name stands for, or 0. */
static int
find_alias (const ClsOutline *self, const char *name)
{
  const ClsMacro *macro = cls_outline_find_macro (self, name);

  if (macro != NULL && !macro->takes_arguments && !cls_span_is_empty (macro->body))
    return macro->body.last;
  for (int i = 1; i < self->n_code; i = cls_token_skip (self, i))
    if (cls_token_is (self, i, "typedef"))
      {
        int end = find_semicolon (self, i, self->n_code);

        if (cls_token_is (self, end - 1, name))
          return end - 2;
      }
  return 0;
}

int
cls_outline_resolve_type (const ClsOutline *self, int token)
{
  for (int depth = 0, alias;
       depth < MAX_ALIASES && (alias = find_alias (self, cls_token (self, token)->text)) != 0; depth++)
    token = alias;
  return token;
}

gboolean
cls_outline_read_type (const ClsOutline *self, int token, ClsType *type, guint *lanes)
{
  int spelled = cls_outline_resolve_type (self, token);
  const char *text = cls_token (self, spelled)->text;
  gsize letters = strcspn (text, "123456789");
  g_autofree char *name = g_strdup_printf ("%s%.*s", cls_token_is (self, spelled - 1, "unsigned") ? "u" : "",
                                           (int) letters, text);

  if (lanes != NULL)
    *lanes = MAX (1, strtoul (text + letters, NULL, 10));
  if (cls_token_is (self, spelled, "size_t ptrdiff_t"))
    *type = cls_token_is (self, spelled, "size_t") ? CLS_TYPE_ULONG : CLS_TYPE_LONG;
  else if (cls_token_is (self, spelled, "unsigned"))
    *type = CLS_TYPE_UINT;
  else
    return cls_type_from_name (name, type);
  return TRUE;
}

gboolean
cls_statement_contains (const ClsStatement *self, int token)
{
  return self != NULL && cls_span_contains (self->span, token);
}

const ClsStatement *
cls_statement_find_around (const ClsStatement *self, ClsStatementKind kind)
{
  const ClsStatement *around = self != NULL ? self->parent : NULL;

  while (around != NULL && around->kind != kind)
    around = around->parent;
  return around;
}
