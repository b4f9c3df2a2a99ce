/* Gives each node its ranges in the user's text, and each declaration and cast those of its type's words. */
#include "cls-parser.h"

#define MAX_TYPEDEF_CHAIN 16

/* The tokens from @first to @last. It is empty where @first is NULL. */
typedef struct
{
  const ClsToken *first, *last;
} Tokens;

/* The words of a type that stand before any * or declared name. */
typedef struct
{
  Tokens all, name;
  const ClsToken *space;
} Specifiers;

static ClsTextRange
find_range (const ClsParser *parser, Tokens tokens)
{
  return cls_source_map_find (parser->map, tokens.first, tokens.last, NULL);
}

static Tokens
find_tokens (const ClsParser *parser, guint start, guint end)
{
  if (start >= end)
    return (Tokens){ 0 };
  return (Tokens){ cls_tree_find_token (parser->tree, start), cls_tree_find_token (parser->tree, end - 1) };
}

/* `#define N (16)` spells the 16 as N, so each layer of parentheses is tried in turn. */
static void
set_own_ranges (const ClsParser *parser, ClsNode *node)
{
  const Tokens bare = find_tokens (parser, node->start, node->end);
  Tokens tokens = find_tokens (parser, node->outer_start, node->outer_end);
  guint least_depth = G_MAXUINT;

  for (; bare.first != NULL && tokens.first <= bare.first; tokens.first++, tokens.last--)
    {
      guint depth;
      const ClsTextRange range = cls_source_map_find (parser->map, tokens.first, tokens.last, &depth);

      if (depth < least_depth)
        node->outer_range = range;
      if (depth <= least_depth)
        node->range = range;
      least_depth = MIN (least_depth, depth);
    }
}

static void
set_statement_range (const ClsParser *parser, ClsNode *node)
{
  Tokens tokens = find_tokens (parser, node->outer_start, node->outer_end);

  if (tokens.first == NULL || tokens.last->kind == CLS_LEXEME_END)
    return;
  if (!cls_token_has_text (tokens.last, ";") && cls_token_has_text (tokens.last + 1, ";"))
    tokens.last++;
  node->statement_range = find_range (parser, tokens);
}

/* Most of these words may also be written with two underscores in front. */
static gboolean
is_one_of (const ClsToken *token, const char *const *words)
{
  return g_strv_contains (words, g_str_has_prefix (token->text, "__") ? token->text + 2 : token->text);
}

/* They start at @first, and end before @declared if no * or bracket ends them sooner. */
static Specifiers
read_specifiers (const ClsToken *first, const ClsToken *declared)
{
  static const char *const spaces[] = { "global", "local", "constant", "private", "generic", NULL };
  static const char *const others[] = { "const",      "volatile",    "restrict",  "static",
                                        "extern",     "typedef",     "read_only", "write_only",
                                        "read_write", "attribute__", NULL };
  Specifiers found = { 0 };

  for (const ClsToken *token = first; token->kind == CLS_LEXEME_NAME && token != declared; token++)
    {
      if (is_one_of (token, spaces))
        found.space = token;
      else if (!is_one_of (token, others))
        found.name = (Tokens){ found.name.first != NULL ? found.name.first : token, token };

      /* An attribute's arguments, and a struct's members, belong to the specifiers. */
      if (cls_token_has_text (token, "__attribute__") || cls_token_has_text (token + 1, "{"))
        token = token[1].partner > token ? token[1].partner : token;
      found.all = (Tokens){ first, token };
    }
  return found;
}

static ClsTextRange
find_definition (const ClsParser *parser, Tokens name)
{
  for (guint i = 0; name.first != NULL && i < MAX_TYPEDEF_CHAIN; i++)
    {
      const ClsToken *first = g_hash_table_lookup (parser->typedefs, name.first->text), *declared = first;

      if (first == NULL)
        return cls_source_map_find_spelling (parser->map, name.first, name.last);
      while (declared->kind != CLS_LEXEME_END && declared->text != name.first->text)
        declared++;
      name = read_specifiers (first, declared).name;
    }
  return (ClsTextRange){ 0 };
}

static const ClsWrittenType *
read_written_type (const ClsParser *parser, const ClsToken *first, const ClsToken *declared)
{
  const Specifiers specifiers = read_specifiers (first, declared);
  ClsWrittenType *written = cls_tree_allocate (parser->tree, sizeof *written);

  written->specifiers = find_range (parser, specifiers.all);
  written->space = find_range (parser, (Tokens){ specifiers.space, specifiers.space });
  written->has_space = specifiers.space != NULL;
  written->name = find_range (parser, specifiers.name);
  written->definition = find_definition (parser, specifiers.name);
  return written;
}

static void
set_written_type (const ClsParser *parser, ClsNode *node)
{
  const gboolean is_listed = node->parent != NULL && node->parent->kind == CLS_NODE_DECLARATION;
  const ClsNode *whole = is_listed ? node->parent : node;

  if (node->kind == CLS_NODE_CAST)
    node->written = read_written_type (parser, cls_tree_find_token (parser->tree, node->token->end), NULL);
  else if (is_listed && whole->children[0]->written != NULL)
    node->written = whole->children[0]->written;
  else if (node->kind == CLS_NODE_VARIABLE)
    node->written = read_written_type (parser, cls_tree_find_token (parser->tree, whole->start), node->token);
}

void
cls_parser_set_ranges (ClsParser *parser)
{
  for (guint i = 0; i < parser->tree->roots->len; i++)
    CLS_FOR_EACH_NODE (node, parser->tree->roots->pdata[i])
      {
        set_own_ranges (parser, (ClsNode *) node);
        set_written_type (parser, (ClsNode *) node);
        if (cls_node_is_statement (node))
          set_statement_range (parser, (ClsNode *) node);
      }
}
