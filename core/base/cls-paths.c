#include "cls-paths.h"

#include "cls-config.h"
#include "cls-file.h"

#include <dlfcn.h>

/* The folder of the core library, with links resolved. */
static char *
find_own_folder (void)
{
  static const char anchor;
  g_autofree char *file = NULL;
  Dl_info info;

  dladdr (&anchor, &info);
  file = cls_file_resolve (info.dli_fname);
  return g_path_get_dirname (file);
}

/* The core library lies in core/ of a build tree, and in CLS_MODULEDIR of an installation. */
static char *
find_part (const char *built_in, const char *installed_in, const char *name)
{
  g_autofree char *folder = find_own_folder ();
  g_autofree char *build_root = g_path_get_dirname (folder);
  g_autofree char *installed = g_build_filename (installed_in, name, NULL);
  g_autofree char *marker = g_build_filename (build_root, "cls-config.h", NULL);

  if (g_file_test (marker, G_FILE_TEST_EXISTS))
    return g_build_filename (build_root, built_in, name, NULL);
  if (!g_str_has_suffix (folder, "/" CLS_MODULEDIR))
    return g_canonicalize_filename (installed, CLS_PREFIX);

  folder[strlen (folder) - strlen (CLS_MODULEDIR)] = '\0';
  return g_canonicalize_filename (installed, folder);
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
