#include "cls-tested-names.h"

#define DIRECTIVE "^[ \\t]*#[ \\t]*"
#define REST_OF_LINE "((?:.*\\\\\\r?\\n)*.*)"

/* Words of the preprocessor itself, and what clang works out from the same options as any device. */
#define NO_MACRO                                                                                             \
  "^(defined|true|false|__has_\\w+|__FILE__|__LINE__|__VA_ARGS__|__cplusplus|__FAST_RELAXED_MATH__)$"

typedef struct
{
  GTree *tested;      /* a set of names */
  GHashTable *bodies; /* a macro's name to a GString of all its definitions */
} Search;

typedef void Visitor (Search *search, char **groups);

static void
visit_matches (Search *search, const char *pattern, const char *text, Visitor *visit)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (regex, text, 0, &match); g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_auto (GStrv) groups = g_match_info_fetch_all (match);

      visit (search, groups);
    }
}

static void
add_definition (Search *search, char **groups)
{
  GString *body = g_hash_table_lookup (search->bodies, groups[1]);

  if (body == NULL)
    {
      body = g_string_new (NULL);
      g_hash_table_insert (search->bodies, g_strdup (groups[1]), body);
    }
  g_string_append_printf (body, "%s\n", groups[2]);
}

static void add_names (Search *search, const char *text);

static void
add_name (Search *search, char **groups)
{
  const char *name = groups[1];
  const GString *body;

  if (name == NULL || g_tree_lookup_node (search->tested, name) != NULL
      || g_regex_match_simple (NO_MACRO, name, G_REGEX_RAW, 0))
    return;
  g_tree_insert (search->tested, g_strdup (name), NULL);
  body = g_hash_table_lookup (search->bodies, name);
  if (body != NULL)
    add_names (search, body->str);
}

/* Comments, strings and numbers match too, so that no name is found inside one. */
static void
add_names (Search *search, const char *text)
{
  visit_matches (search, "//.*|/\\*.*?(?:\\*/|$)|\".*?\"|\\d[\\w.]*|([A-Za-z_]\\w*)", text, add_name);
}

static void
add_condition (Search *search, char **groups)
{
  add_names (search, groups[1]);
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

static void
forget_name (Search *search, char **groups)
{
  g_tree_remove (search->tested, groups[1]);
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
    visit_matches (&search, "^-D(\\w+)(.*)", options->macros->pdata[i], add_definition);
  for (const GList *text = texts; text != NULL; text = text->next)
    visit_matches (&search, DIRECTIVE "define[ \\t]+(\\w+)" REST_OF_LINE, text->data, add_definition);
  for (const GList *text = texts; text != NULL; text = text->next)
    {
      visit_matches (&search, DIRECTIVE "(?:el)?if(?:n?def)?\\b" REST_OF_LINE, text->data, add_condition);

      /* Our clang has values of its own for these, which plain code may test too. */
      visit_matches (&search, "\\b(__OPENCL_C_VERSION__|__clang\\w*__)\\b", text->data, add_name);
    }
  for (guint i = 0; i < options->macros->len; i++)
    visit_matches (&search, "^-D(\\w+)", options->macros->pdata[i], forget_name);

  g_array_set_clear_func (names, clear_name);
  for (GTreeNode *node = g_tree_node_first (tested); node != NULL; node = g_tree_node_next (node))
    {
      const ClsTestedName name = { g_strdup (g_tree_node_key (node)),
                                   g_hash_table_contains (bodies, g_tree_node_key (node)) };

      g_array_append_val (names, name);
    }
  return names;
}
