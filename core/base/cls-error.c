#include "cls-error.h"

GQuark
cls_error_quark (void)
{
  return g_quark_from_static_string ("cls-error-quark");
}

const char *
cls_error_get_reason (const GError *error)
{
  const char *colon = g_strrstr (error->message, ": ");

  return colon != NULL ? colon + 2 : error->message;
}

gboolean
cls_fail (GError **error, ClsError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (CLS_ERROR, (int) code, format, arguments));
  va_end (arguments);
  return FALSE;
}
