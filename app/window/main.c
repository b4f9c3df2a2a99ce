/* clscope: the window. */
#include "cls-application.h"
#include "cls-config.h"
#include "cls-file.h"
#include "cls-paths.h"

#include <glib/gi18n.h>
#include <locale.h>

int
main (int argc, char **argv)
{
  g_autofree char *translations = cls_paths_find_locale_folder ();
  g_autoptr (ClsApplication) application = NULL;

  cls_reserve_standard_streams ();
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, translations);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);

  application = cls_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
