#include "cls-test-installation.h"

#include "cls-config.h"

static void
prepend_part (const char *variable, const char *part)
{
  g_autofree char *folder = g_build_filename (g_getenv ("PREFIX"), part, NULL);

  test_shell_prepend (variable, folder);
}

TestFolder *
test_installation_new (void)
{
  TestFolder *folder = test_folder_new ();
  g_autofree char *prefix = g_build_filename (folder, "moved", NULL);

  g_setenv ("PREFIX", prefix, TRUE);
  test_shell_assert (folder, 0, "",
                     "meson install -C \"$G_TEST_BUILDDIR/..\" --no-rebuild --destdir \"$PWD/staged\" && "
                     "mv 'staged" CLS_PREFIX "' \"$PREFIX\"");

  prepend_part ("PATH", CLS_BINDIR);
  prepend_part ("PKG_CONFIG_PATH", CLS_LIBDIR "/pkgconfig");
  /* Meson puts the build's own core on this path, where it would be found before the installed one. */
  g_unsetenv ("LD_LIBRARY_PATH");
  prepend_part ("LD_LIBRARY_PATH", CLS_LIBDIR);
  return folder;
}
