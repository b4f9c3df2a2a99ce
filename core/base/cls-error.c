#include "base/cls-error.h"

G_DEFINE_QUARK (cls - error - quark, cls_error)

gboolean
cls_fail (GError **error, ClsError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (CLS_ERROR, (int) code, format, arguments));
  va_end (arguments);
  return FALSE;
}
