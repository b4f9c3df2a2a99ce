#include "cls-preferences.h"

#define GROUP "window"
#define MAX_RECENT 10

char *
cls_preferences_dup_folder (void)
{
  return g_build_filename (g_get_user_state_dir (), "clscope", NULL);
}

static char *
dup_path (void)
{
  g_autofree char *folder = cls_preferences_dup_folder ();

  return g_build_filename (folder, "window.ini", NULL);
}

/* A missing or broken file is an empty one, and one that cannot be written forgets: neither is worth
 * the user's attention. */
static GKeyFile *
load (void)
{
  g_autofree char *path = dup_path ();
  GKeyFile *file = g_key_file_new ();

  g_key_file_load_from_file (file, path, G_KEY_FILE_NONE, NULL);
  return file;
}

static void
store (GKeyFile *file)
{
  g_autofree char *folder = cls_preferences_dup_folder ();
  g_autofree char *path = dup_path ();
  g_autofree char *text = g_key_file_to_data (file, NULL, NULL);

  g_mkdir_with_parents (folder, 0700);
  g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

int
cls_preferences_get_int (const char *key, int fallback)
{
  g_autoptr (GKeyFile) file = load ();
  g_autoptr (GError) error = NULL;
  int value = g_key_file_get_integer (file, GROUP, key, &error);

  return error == NULL ? value : fallback;
}

void
cls_preferences_set_int (const char *key, int value)
{
  g_autofree char *text = g_strdup_printf ("%d", value);

  cls_preferences_set_string (key, text);
}

char *
cls_preferences_dup_string (const char *key)
{
  g_autoptr (GKeyFile) file = load ();

  return g_key_file_get_string (file, GROUP, key, NULL);
}

void
cls_preferences_set_string (const char *key, const char *value)
{
  g_autoptr (GKeyFile) file = load ();
  g_autofree char *earlier = g_key_file_get_string (file, GROUP, key, NULL);

  if (g_strcmp0 (earlier, value) == 0)
    return;
  g_key_file_set_string (file, GROUP, key, value);
  store (file);
}

GStrv
cls_preferences_dup_recent (void)
{
  g_autoptr (GKeyFile) file = load ();
  g_autoptr (GStrvBuilder) existing = g_strv_builder_new ();
  g_auto (GStrv) paths = g_key_file_get_string_list (file, GROUP, "recent", NULL, NULL);

  for (guint i = 0; paths != NULL && paths[i] != NULL; i++)
    if (g_file_test (paths[i], G_FILE_TEST_EXISTS))
      g_strv_builder_add (existing, paths[i]);
  return g_strv_builder_end (existing);
}

void
cls_preferences_add_recent (const char *path)
{
  g_autoptr (GKeyFile) file = load ();
  g_auto (GStrv) earlier = cls_preferences_dup_recent ();
  const char *paths[MAX_RECENT] = { path };
  guint n_paths = 1;

  if (!g_utf8_validate (path, -1, NULL))
    return;
  for (guint i = 0; earlier[i] != NULL && n_paths < MAX_RECENT; i++)
    if (!g_str_equal (earlier[i], path))
      paths[n_paths++] = earlier[i];
  g_key_file_set_string_list (file, GROUP, "recent", paths, n_paths);
  store (file);
}
