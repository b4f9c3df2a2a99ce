/* Cuts a source into tokens, and answers what can be asked of a single one. */
#include "cls-outline.h"

#include <string.h>

typedef struct
{
  ClsOutline *outline;
  const char *at;
  int line;
} Reader;

static const ClsToken end_token = { .kind = CLS_TOKEN_END, .text = "" };

/* Passes blanks and comments. Within a directive it stops at the line's end. */
static void
skip_blanks (Reader *reader, gboolean in_directive)
{
  for (;;)
    {
      const char *at = reader->at, *end = at + 1;

      if (g_str_has_prefix (at, "/*"))
        {
          end = strstr (at + 2, "*/");
          end = end != NULL ? end + 2 : strchr (at, '\0');
        }
      else if (at[0] == '/' && at[1] == '/')
        end = strchrnul (at, '\n');
      else if (at[0] == '\\' && at[1] == '\n')
        end = at + 2;
      else if (!g_ascii_isspace (*at) || (*at == '\n' && in_directive))
        return;

      for (; reader->at < end; reader->at++)
        reader->line += *reader->at == '\n';
    }
}

static gsize
measure_number (const char *at)
{
  gsize length = 1;

  while (g_ascii_isalnum (at[length]) || at[length] == '.'
         || ((at[length] == '+' || at[length] == '-') && strchr ("eEpP", at[length - 1]) != NULL))
    length++;
  return length;
}

static gsize
measure_string (const char *at)
{
  gsize length = 1;

  while (at[length] != '\0' && at[length] != '\n' && at[length] != at[0])
    length += at[length] == '\\' && at[length + 1] != '\0' ? 2 : 1;
  return length + (at[length] == at[0]);
}

static gsize
measure_mark (const char *at)
{
  static const char *const long_marks[] = {
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
    "--",  "->",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (long_marks); i++)
    if (strncmp (at, long_marks[i], strlen (long_marks[i])) == 0)
      return strlen (long_marks[i]);
  return 1;
}

static ClsToken
read_token (Reader *reader)
{
  const char *at = reader->at;
  ClsToken token = { .kind = CLS_TOKEN_MARK, .start = at - reader->outline->text, .line = reader->line };
  gsize length = 0;

  if (g_ascii_isalpha (*at) || *at == '_')
    {
      token.kind = CLS_TOKEN_NAME;
      while (g_ascii_isalnum (at[length]) || at[length] == '_')
        length++;
    }
  else if (g_ascii_isdigit (*at) || (*at == '.' && g_ascii_isdigit (at[1])))
    {
      token.kind = CLS_TOKEN_NUMBER;
      length = measure_number (at);
    }
  else if (*at == '"' || *at == '\'')
    {
      token.kind = CLS_TOKEN_STRING;
      length = measure_string (at);
    }
  else
    length = measure_mark (at);

  token.text = g_string_chunk_insert_len (reader->outline->strings, at, length);
  token.end = token.start + length;
  reader->at += length;
  return token;
}

/* Reads the rest of a directive, and adds it to @definitions if it is a #define. */
static void
read_directive (Reader *reader, GArray *definitions)
{
  gboolean is_definition = FALSE;

  for (guint i = 0; skip_blanks (reader, TRUE), *reader->at != '\0' && *reader->at != '\n'; i++)
    {
      ClsToken token = read_token (reader);

      if (i == 0)
        is_definition = g_str_equal (token.text, "define");
      else if (is_definition)
        g_array_append_val (definitions, token);
    }
  if (is_definition)
    g_array_append_val (definitions, end_token);
}

static void
pair_brackets (ClsOutline *self)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (int));
  ClsToken *tokens = (ClsToken *) self->tokens->data;

  for (int i = 0; i < (int) self->tokens->len; i++)
    if (tokens[i].kind == CLS_TOKEN_END)
      g_array_set_size (open, 0);
    else if (cls_token_is (self, i, "( [ {"))
      g_array_append_val (open, i);
    else if (cls_token_is (self, i, ") ] }") && open->len > 0)
      {
        tokens[i].partner = g_array_index (open, int, open->len - 1);
        tokens[tokens[i].partner].partner = i;
        g_array_set_size (open, open->len - 1);
      }
}

/* Returns the END that closes the definition. */
static int
add_macro (ClsOutline *self, int name)
{
  ClsMacro *macro = g_new0 (ClsMacro, 1);
  int end = name + 1;

  macro->name = cls_token (self, name)->text;
  macro->takes_arguments =
      cls_token_is (self, name + 1, "(") && cls_token (self, name + 1)->start == cls_token (self, name)->end;
  if (macro->takes_arguments)
    {
      macro->parameters = cls_span_inside (self, name + 1);
      end = cls_token_skip (self, name + 1);
    }
  for (macro->body.first = end; cls_token (self, end)->kind != CLS_TOKEN_END; end++)
    g_array_index (self->tokens, ClsToken, end).macro = macro;
  macro->body.last = end - 1;
  g_ptr_array_add (self->macros, macro);
  return end;
}

void
cls_outline_read_tokens (ClsOutline *self)
{
  g_autoptr (GArray) definitions = g_array_new (FALSE, FALSE, sizeof (ClsToken));
  Reader reader = { self, self->text, 1 };

  g_array_append_val (self->tokens, end_token);
  while (skip_blanks (&reader, FALSE), *reader.at != '\0')
    {
      ClsToken token = read_token (&reader);

      if (g_str_equal (token.text, "#"))
        read_directive (&reader, definitions);
      else
        g_array_append_val (self->tokens, token);
    }
  self->n_code = self->tokens->len;
  g_array_append_val (self->tokens, end_token);
  g_array_append_vals (self->tokens, definitions->data, definitions->len);
  pair_brackets (self);

  for (int i = self->n_code + 1; i < (int) self->tokens->len; i++)
    if (cls_token (self, i)->kind != CLS_TOKEN_END)
      i = add_macro (self, i);
}

const ClsToken *
cls_token (const ClsOutline *outline, int token)
{
  if (token < 0 || token >= (int) outline->tokens->len)
    return &end_token;
  return &g_array_index (outline->tokens, ClsToken, token);
}

gboolean
cls_token_is (const ClsOutline *outline, int token, const char *words)
{
  const ClsToken *self = cls_token (outline, token);
  gsize length = self->end - self->start;

  for (const char *at = words; length > 0 && (at = strstr (at, self->text)) != NULL; at++)
    if ((at == words || at[-1] == ' ') && (at[length] == '\0' || at[length] == ' '))
      return TRUE;
  return FALSE;
}

int
cls_token_skip (const ClsOutline *outline, int token)
{
  return MAX (token, cls_token (outline, token)->partner) + 1;
}

int
cls_token_find_opening (const ClsOutline *outline, int token)
{
  for (int i = token - 1; cls_token (outline, i)->kind != CLS_TOKEN_END; i--)
    {
      int partner = cls_token (outline, i)->partner;

      if (partner >= token)
        return i;
      if (partner != 0 && partner < i)
        i = partner;
    }
  return 0;
}

gboolean
cls_token_is_target (const ClsOutline *outline, int token)
{
  return cls_token_is (outline, token + 1, CLS_ASSIGNMENTS " ++ --");
}

gboolean
cls_token_is_binary (const ClsOutline *outline, int token)
{
  const ClsToken *before = cls_token (outline, token - 1);

  if (cls_token_is (outline, token - 1, ")"))
    return !cls_token_is (outline, before->partner - 1, "if for while")
           && !cls_token_is (outline, token - 2, "*");
  if (before->kind == CLS_TOKEN_NAME)
    return !cls_token_is (outline, token - 1, "return else do");
  return before->kind == CLS_TOKEN_NUMBER || cls_token_is (outline, token - 1, "] ++ --");
}

char *
cls_token_dup_indent (const ClsOutline *outline, int token)
{
  const char *start = outline->text + cls_token (outline, token)->start;

  while (start > outline->text && start[-1] != '\n')
    start--;
  return g_strndup (start, strspn (start, " \t"));
}
