#include "cls-paths.h"

#include "cls-config.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

/* The folder of the file that holds this code, with links resolved. */
static char *
find_own_folder (void)
{
  static const char anchor;
  struct link_map *map = NULL;
  Dl_info info;

  /* The loader has no name for the main program. */
  const gboolean is_library = dladdr1 (&anchor, &info, (void **) &map, RTLD_DL_LINKMAP) && *map->l_name;
  g_autofree char *file =
      is_library ? realpath (map->l_name, NULL) : g_file_read_link ("/proc/self/exe", NULL);

  return g_path_get_dirname (file != NULL ? file : "/");
}

/* The root of the build tree that @folder lies in, or NULL. */
static char *
find_build_root (const char *folder)
{
  g_autofree char *marker = g_build_filename (folder, "cls-config.h", NULL);
  g_autofree char *parent = g_path_get_dirname (folder);

  if (g_file_test (marker, G_FILE_TEST_EXISTS))
    return g_strdup (folder);
  return g_str_equal (parent, folder) ? NULL : find_build_root (parent);
}

/* If @folder is one of an installation's folders, returns that installation's prefix. Otherwise NULL. */
static char *
find_prefix (const char *folder)
{
  static const char *const homes[] = { "/" CLS_BINDIR, "/" CLS_LIBDIR, "/" CLS_LIBEXECDIR,
                                       "/" CLS_MODULEDIR };

  for (gsize i = 0; i < G_N_ELEMENTS (homes); i++)
    if (g_str_has_suffix (folder, homes[i]))
      return g_strdup_printf ("%.*s/", (int) (strlen (folder) - strlen (homes[i])), folder);
  return NULL;
}

static char *
find_part (const char *built_in, const char *installed_in, const char *name)
{
  g_autofree char *folder = find_own_folder ();
  g_autofree char *prefix = find_prefix (folder);
  g_autofree char *build_root = prefix == NULL ? find_build_root (folder) : NULL;
  g_autofree char *installed = g_build_filename (installed_in, name, NULL);

  if (build_root != NULL)
    return g_build_filename (build_root, built_in, name, NULL);
  return g_canonicalize_filename (installed, prefix != NULL ? prefix : CLS_PREFIX);
}

char *
cls_paths_find_worker (void)
{
  return find_part ("app", CLS_LIBEXECDIR, "clscope-worker");
}

char *
cls_paths_find_peer (void)
{
  return find_part ("app", CLS_LIBEXECDIR, "clscope-peer");
}

char *
cls_paths_find_locale_folder (void)
{
  return find_part ("po", CLS_LOCALEDIR, NULL);
}

char *
cls_paths_find_schema_folder (void)
{
  return find_part ("data", CLS_MODULEDIR, NULL);
}

char *
cls_paths_find_module (const char *name)
{
  return find_part ("core/capture", CLS_MODULEDIR, name);
}
