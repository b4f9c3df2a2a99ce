#include "cls-worker-cache.h"

#include "cls-error.h"

#include <glib/gstdio.h>
#include <unistd.h>

static gboolean
make_writable (const char *folder)
{
  return g_mkdir_with_parents (folder, 0700) == 0 && g_access (folder, W_OK | X_OK) == 0;
}

/* Another user may have made a folder of this name in /tmp first, so its owner and mode are checked. */
static gboolean
make_private (const char *folder)
{
  GStatBuf status;

  g_mkdir (folder, 0700);
  return g_lstat (folder, &status) == 0 && S_ISDIR (status.st_mode) && status.st_uid == geteuid ()
         && (status.st_mode & 077) == 0;
}

/* Containers and CI jobs often have no home to write in. */
static char *
make_folder (const char *name, GError **error)
{
  const char *chosen = g_getenv ("POCL_CACHE_DIR");
  const char *root = chosen != NULL && *chosen != '\0' ? chosen : g_get_user_cache_dir ();
  g_autofree char *relative = g_build_filename (root, "clscope", name, NULL);
  g_autofree char *usual = g_canonicalize_filename (relative, NULL);
  g_autofree char *temporary = g_strdup_printf ("%s/clscope-%u-%s", g_get_tmp_dir (), geteuid (), name);

  if (make_writable (usual))
    return g_steal_pointer (&usual);
  if (make_private (temporary))
    return g_steal_pointer (&temporary);
  return cls_fail_null (
      error, CLS_ERROR_UNSUPPORTED,
      "the OpenCL driver needs a cache folder, and neither %s nor %s can be written. Name another in "
      "XDG_CACHE_HOME",
      usual, temporary);
}

char *
cls_worker_cache_prepare (GSubprocessLauncher *launcher, gboolean is_confined, GError **error)
{
  char *folder = make_folder (is_confined ? "confined-kernels" : "kernels", error);

  if (folder == NULL)
    return NULL;
  g_subprocess_launcher_setenv (launcher, "POCL_CACHE_DIR", folder, TRUE);
  if (is_confined)
    {
      g_subprocess_launcher_setenv (launcher, "XDG_CACHE_HOME", folder, TRUE);
      g_subprocess_launcher_setenv (launcher, "TMPDIR", folder, TRUE);
    }
  return folder;
}
