#include "cls-source-tree.h"

#include "cls-file.h"
#include "cls-limits.h"

/* -I and its folder, which may be in quotes. */
#define INCLUDE_OPTION "(?<!\\S)-I\\s*(?|\"([^\"]*)\"|'([^']*)'|(\\S+))"

/* One walk through the includes, under one launch's options. */
typedef struct
{
  ClsSourceTree *tree;
  gboolean on_disk;
  GPtrArray *include_folders;
  GHashTable *visited;
  GRegex *include_line;
} Walk;

typedef struct
{
  const ClsSourceTree *tree;
  const char *from, *to;
} Move;

static gboolean follow_includes (Walk *walk, const char *path, guint depth, GError **error);

/* Sets @found to the file's path in the tree, if @folder has the file. */
static gboolean
look_in (Walk *walk, const char *folder, const char *name, char **found, GError **error)
{
  g_autofree char *path = g_canonicalize_filename (name, folder);

  if (!g_hash_table_contains (walk->tree->files, path))
    {
      char *text;

      if (!walk->on_disk || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return TRUE;
      if ((text = cls_file_read_text (path, CLS_MAX_SOURCE_BYTES, error)) == NULL)
        return FALSE;
      g_hash_table_insert (walk->tree->files, g_strdup (path), text);
    }
  *found = g_steal_pointer (&path);
  return TRUE;
}

static gboolean
follow_include (Walk *walk, const char *includer, const char *name, guint depth, GError **error)
{
  g_autofree char *beside = g_path_get_dirname (includer), *found = NULL;

  if (!look_in (walk, beside, name, &found, error))
    return FALSE;
  for (guint i = 0; found == NULL && i < walk->include_folders->len; i++)
    if (!look_in (walk, walk->include_folders->pdata[i], name, &found, error))
      return FALSE;
  return found == NULL || follow_includes (walk, found, depth + 1, error);
}

static gboolean
follow_includes (Walk *walk, const char *path, guint depth, GError **error)
{
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_hash_table_add (walk->visited, g_strdup (path)))
    return TRUE;
  if (depth > CLS_MAX_NESTING)
    return cls_fail (error, CLS_ERROR_LIMIT, "includes are nested deeper than the limit of %d",
                     CLS_MAX_NESTING);

  g_regex_match (walk->include_line, g_hash_table_lookup (walk->tree->files, path), 0, &match);
  for (; g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *name = g_match_info_fetch (match, 1);

      if (!follow_include (walk, path, name, depth, error))
        return FALSE;
    }
  return TRUE;
}

GPtrArray *
cls_source_tree_dup_include_folders (const ClsSourceTree *self, const char *path, const char *options)
{
  GPtrArray *folders = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GRegex) option = g_regex_new (INCLUDE_OPTION, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  g_ptr_array_add (folders, g_path_get_dirname (path));
  g_regex_match (option, options != NULL ? options : "", 0, &match);
  for (; g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *folder = g_match_info_fetch (match, 1);

      g_ptr_array_add (folders, g_canonicalize_filename (folder, self->folder));
    }
  return folders;
}

static gboolean
follow_launch (ClsSourceTree *self, const ClsCase *kase, const ClsLaunch *launch, GError **error)
{
  g_autofree char *path =
      g_canonicalize_filename (cls_case_get_source (kase, launch->source)->path, self->folder);
  g_autoptr (GPtrArray) folders = cls_source_tree_dup_include_folders (self, path, launch->options);
  g_autoptr (GHashTable) visited = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GRegex) include_line = g_regex_new (CLS_INCLUDE_LINE, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  Walk walk = { self, kase->folder != NULL, folders, visited, include_line };

  return follow_includes (&walk, path, 0, error);
}

ClsSourceTree *
cls_source_tree_new (const ClsCase *kase, GError **error)
{
  g_autoptr (ClsSourceTree) self = g_new (ClsSourceTree, 1);
  g_autoptr (GHashTable) builds = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  self->folder = g_canonicalize_filename (kase->folder != NULL ? kase->folder : "/case", NULL);
  self->files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  for (guint i = 0; i < kase->sources->len; i++)
    {
      const ClsSource *source = cls_case_get_source (kase, i);

      g_hash_table_insert (self->files, g_canonicalize_filename (source->path, self->folder),
                           g_strdup (source->text));
    }

  for (guint i = 0; i < kase->launches->len; i++)
    {
      const ClsLaunch *launch = cls_case_get_launch (kase, i);
      char *build = g_strdup_printf ("%u %s", launch->source, launch->options != NULL ? launch->options : "");

      if (g_hash_table_add (builds, build) && !follow_launch (self, kase, launch, error))
        return NULL;
    }
  return g_steal_pointer (&self);
}

void
cls_source_tree_free (ClsSourceTree *self)
{
  g_hash_table_unref (self->files);
  g_free (self->folder);
  g_free (self);
}

char *
cls_source_tree_dup_root (const ClsSourceTree *self)
{
  GHashTableIter files;
  char *root = NULL;
  gpointer path;

  g_hash_table_iter_init (&files, self->files);
  while (g_hash_table_iter_next (&files, &path, NULL))
    {
      if (root == NULL)
        root = g_path_get_dirname (path);
      while (cls_path_get_within (path, root) == NULL)
        {
          g_autofree char *deeper = root;

          root = g_path_get_dirname (deeper);
        }
    }
  return root != NULL ? root : g_strdup (self->folder);
}

/* NULL for a path that does not move. */
static char *
move_path (const Move *move, const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, move->tree->folder);
  const char *within = cls_path_get_within (absolute, move->from);

  if (within == NULL)
    return NULL;
  return *move->to == '\0' && *within == '\0' ? g_strdup (".") : g_build_filename (move->to, within, NULL);
}

static gboolean
move_option (const GMatchInfo *match, GString *options, gpointer user_data)
{
  g_autofree char *option = g_match_info_fetch (match, 0), *folder = g_match_info_fetch (match, 1);
  g_autofree char *moved = move_path (user_data, folder);

  if (moved == NULL || g_str_equal (moved, folder))
    g_string_append (options, option);
  else
    g_string_append_printf (options, strpbrk (moved, " '") != NULL ? "-I \"%s\"" : "-I %s", moved);
  return FALSE;
}

void
cls_source_tree_repoint (const ClsSourceTree *self, ClsCase *kase, const char *from, const char *to)
{
  g_autoptr (GRegex) option = g_regex_new (INCLUDE_OPTION, G_REGEX_RAW, 0, NULL);
  Move move = { self, from, to };

  for (guint i = 0; i < kase->sources->len; i++)
    {
      ClsSource *source = cls_case_get_source (kase, i);
      g_autofree char *path = source->path;

      source->path = move_path (&move, path);
    }
  for (guint i = 0; i < kase->launches->len; i++)
    {
      ClsLaunch *launch = cls_case_get_launch (kase, i);
      g_autofree char *options = launch->options;

      launch->options =
          options != NULL ? g_regex_replace_eval (option, options, -1, 0, 0, move_option, &move, NULL) : NULL;
    }
}
