#include "cls-operation-options.h"

#include "cls-limits.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

gboolean
cls_option_parse_type (const char *name, ClsType *type, GError **error)
{
  return name == NULL || cls_type_from_name (name, type)
         || cls_fail (error, CLS_ERROR_INVALID, "--type takes int, float or double, not \"%s\"", name);
}

gboolean
cls_option_parse_size (const char *text, gsize *size, GError **error)
{
  const gsize largest = sqrt (CLS_MAX_CELLS);
  guint64 value;

  if (!g_ascii_string_to_unsigned (text, 10, 1, largest, &value, NULL))
    return cls_fail (error, CLS_ERROR_INVALID, "--size takes a number from 1 to the limit of %zu, not \"%s\"",
                     largest, text);
  *size = value;
  return TRUE;
}

void
cls_show_progress (double fraction, const char *step, gpointer user_data G_GNUC_UNUSED)
{
  if (!isatty (STDERR_FILENO))
    return;

  fputs ("\r\033[K", stderr);
  if (step != NULL)
    fprintf (stderr, "%3.0f%%  %.72s", 100 * fraction, step);
}
