/* clscope-cli export: writes a case as a standalone host program. */
#include "cls-command.h"

#include "cls-export.h"

#include <stdio.h>

static void
print_json (const char *path, ClsExportLanguage language)
{
  g_autoptr (JsonObject) object = cls_json_new_root ();
  g_autofree char *name = g_filename_display_name (path);

  json_object_set_string_member (object, "file", name);
  json_object_set_string_member (object, "language", language == CLS_EXPORT_C ? "c" : "pyopencl");
  cls_invocation_print_json (object);
}

ClsExit
cls_command_export (ClsInvocation *invocation, GError **error)
{
  const char *output = NULL;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The program: NAME.c for C, NAME.py for PyOpenCL",
      "FILE" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (ClsCase) kase = NULL;
  ClsExportLanguage language;

  if (!cls_invocation_parse (invocation, entries, 1, 1, error))
    return CLS_EXIT_FAILED;
  if (output == NULL)
    {
      cls_fail (error, CLS_ERROR_INVALID, "name the program to write, as -o NAME.c or -o NAME.py");
      return CLS_EXIT_FAILED;
    }
  if (!cls_export_language_from_path (output, &language, error))
    return CLS_EXIT_FAILED;

  kase = cls_invocation_load_case (invocation->argv[0], error);
  if (kase == NULL || !cls_invocation_check_case_output (output, invocation->argv[0], kase, error)
      || !cls_export_save (kase, output, error))
    return CLS_EXIT_FAILED;

  if (invocation->json)
    print_json (output, language);
  return CLS_EXIT_CLEAN;
}
