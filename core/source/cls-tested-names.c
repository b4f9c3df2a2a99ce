#include "cls-tested-names.h"

#include "cls-scan.h"

/* Words of the preprocessor itself, and what clang works out from the same options as any device. */
#define NO_MACRO                                                                                             \
  "^(defined|true|false|__has_\\w+|__FILE__|__LINE__|__VA_ARGS__|__cplusplus|__FAST_RELAXED_MATH__)$"

typedef struct
{
  GTree *tested;      /* a set of names */
  GHashTable *bodies; /* a macro's name to a GString of all its definitions */
} Search;

/* @end is that of the definition which starts with @name. */
static void
add_definition (Search *search, const ClsLexeme *name, const char *end)
{
  g_autofree char *key = g_strndup (name->start, name->length);
  const char *rest = name->start + name->length;
  GString *body = g_hash_table_lookup (search->bodies, key);

  if (body == NULL)
    {
      body = g_string_new (NULL);
      g_hash_table_insert (search->bodies, g_steal_pointer (&key), body);
    }
  g_string_append_c (g_string_append_len (body, rest, end - rest), '\n');
}

static void add_names (Search *search, const char *start, const char *end);

static void
add_name (Search *search, const ClsLexeme *lexeme)
{
  g_autofree char *name = g_strndup (lexeme->start, lexeme->length);
  const GString *body = g_hash_table_lookup (search->bodies, name);

  if (g_tree_lookup_node (search->tested, name) != NULL
      || g_regex_match_simple (NO_MACRO, name, G_REGEX_RAW, 0))
    return;
  g_tree_insert (search->tested, g_steal_pointer (&name), NULL);
  if (body != NULL)
    add_names (search, body->str, body->str + body->len);
}

static void
add_names (Search *search, const char *start, const char *end)
{
  for (ClsLexeme at = cls_lexeme_first (start); at.start < end; at = cls_lexeme_next (&at))
    if (at.kind == CLS_LEXEME_NAME)
      add_name (search, &at);
}

static void
add_definitions (Search *search, const char *text)
{
  ClsDirective directive;

  for (ClsLexeme cursor = cls_lexeme_first (text); cls_scan_directive (&cursor, &directive);)
    if (cls_lexeme_is (&directive.name, "define") && !directive.operand.starts_line)
      add_definition (search, &directive.operand, directive.end);
}

static void
add_tested_names (Search *search, const char *text)
{
  ClsDirective directive;

  for (ClsLexeme cursor = cls_lexeme_first (text); cls_scan_directive (&cursor, &directive);)
    if (strncmp (directive.name.start, "if", strlen ("if")) == 0
        || strncmp (directive.name.start, "elif", strlen ("elif")) == 0)
      add_names (search, directive.operand.start, directive.end);

  /* Our clang has values of its own for these, which plain code may test too. */
  for (ClsLexeme at = cls_lexeme_first (text); at.kind != CLS_LEXEME_END; at = cls_lexeme_next (&at))
    if (cls_lexeme_is (&at, "__OPENCL_C_VERSION__") || strncmp (at.start, "__clang", strlen ("__clang")) == 0)
      add_name (search, &at);
}

static void
free_body (gpointer body)
{
  g_string_free (body, TRUE);
}

static void
clear_name (gpointer name)
{
  g_free (((ClsTestedName *) name)->name);
}

GArray *
cls_tested_names_find (const ClsProgram *program, const ClsOptions *options)
{
  g_autoptr (GTree) tested = g_tree_new_full ((GCompareDataFunc) (GCallback) strcmp, NULL, g_free, NULL);
  g_autoptr (GHashTable) bodies = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_body);
  g_autoptr (GList) texts = g_hash_table_get_values (program->files);
  GArray *names = g_array_new (FALSE, FALSE, sizeof (ClsTestedName));
  Search search = { tested, bodies };

  for (guint i = 0; i < options->macros->len; i++)
    {
      const ClsLexeme name = cls_lexeme_first ((const char *) options->macros->pdata[i] + strlen ("-D"));

      add_definition (&search, &name, strchr (name.start, '\0'));
    }
  for (const GList *text = texts; text != NULL; text = text->next)
    add_definitions (&search, text->data);
  for (const GList *text = texts; text != NULL; text = text->next)
    add_tested_names (&search, text->data);

  g_array_set_clear_func (names, clear_name);
  for (GTreeNode *node = g_tree_node_first (tested); node != NULL; node = g_tree_node_next (node))
    {
      const char *name = g_tree_node_key (node);

      if (cls_macro_arguments_find (options->macros, name) == NULL)
        g_array_append_vals (names, &(ClsTestedName){ g_strdup (name), g_hash_table_contains (bodies, name) },
                             1);
    }
  return names;
}
