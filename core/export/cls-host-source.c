#include "cls-host-source.h"

#include "cls-limits.h"
#include "cls-source-tree.h"

#define ONCE_LINE "^[ \\t]*#[ \\t]*pragma[ \\t]+once\\b"

typedef struct
{
  const ClsSourceTree *tree;
  GPtrArray *folders;
  GRegex *include_line, *once_line;
  GHashTable *open; /* the paths that are being put in place */
  GString *out;
} Flattening;

static void append_file (Flattening *self, const char *path);

/* The tree's own path for @name, or NULL. */
static const char *
look_in (const Flattening *self, const char *folder, const char *name)
{
  g_autofree char *path = g_canonicalize_filename (name, folder);
  gpointer found = NULL;

  g_hash_table_lookup_extended (self->tree->files, path, &found, NULL);
  return found;
}

static const char *
find_included (const Flattening *self, const char *includer, const GMatchInfo *match)
{
  g_autofree char *beside = g_path_get_dirname (includer);
  g_autofree char *name = g_match_info_fetch (match, 1);
  const char *path = look_in (self, beside, name);

  for (guint i = 0; path == NULL && i < self->folders->len; i++)
    path = look_in (self, self->folders->pdata[i], name);
  return path;
}

static void
append_text (Flattening *self, const char *path, const char *text)
{
  g_autoptr (GMatchInfo) match = NULL;
  int copied = 0, start, end;

  for (g_regex_match (self->include_line, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      const char *included = find_included (self, path, match);

      if (included == NULL)
        continue;
      g_match_info_fetch_pos (match, 0, &start, &end);
      g_string_append_len (self->out, text + copied, start - copied);
      append_file (self, included);
      copied = end;
    }
  g_string_append (self->out, text + copied);
}

/* A file that includes itself, however indirectly, is taken to have a guard. "#pragma once" means nothing
 * within one file, so it becomes a guard. */
static void
append_file (Flattening *self, const char *path)
{
  const char *text = g_hash_table_lookup (self->tree->files, path);
  g_autofree char *body = NULL;
  gboolean is_once;

  if (self->out->len > CLS_MAX_SOURCE_BYTES || !g_hash_table_add (self->open, (gpointer) path))
    return;

  body = g_regex_replace_literal (self->once_line, text, -1, 0, "", 0, NULL);
  is_once = !g_str_equal (body, text);
  if (is_once)
    g_string_append_printf (self->out, "#ifndef ONCE_%1$08X\n#define ONCE_%1$08X\n", g_str_hash (text));
  append_text (self, path, body);
  if (is_once)
    g_string_append (self->out, "\n#endif\n");
  g_hash_table_remove (self->open, path);
}

char *
cls_host_source_flatten (const ClsCase *kase, const ClsLaunch *launch, GError **error)
{
  const char *name = cls_case_get_source (kase, launch->source)->path;
  g_autoptr (ClsSourceTree) tree = cls_source_tree_new (kase, error);
  g_autoptr (GRegex) include_line = g_regex_new (CLS_INCLUDE_LINE, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GRegex) once_line = g_regex_new (ONCE_LINE, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GHashTable) open = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (GPtrArray) folders = NULL;
  g_autofree char *path = NULL;

  if (tree == NULL)
    return NULL;

  path = g_canonicalize_filename (name, tree->folder);
  folders = cls_source_tree_dup_include_folders (tree, path, launch->options);
  append_file (&(Flattening){ tree, folders, include_line, once_line, open, out }, path);
  if (out->len > CLS_MAX_SOURCE_BYTES)
    {
      cls_fail (error, CLS_ERROR_LIMIT, "%s with its includes is past the limit of %zu bytes", name,
                CLS_MAX_SOURCE_BYTES);
      return NULL;
    }
  return g_string_free (g_steal_pointer (&out), FALSE);
}
