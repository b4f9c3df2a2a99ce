#include "cls-export.h"

#include "cls-file.h"
#include "cls-host-text.h"

gboolean
cls_export_language_from_path (const char *path, ClsExportLanguage *language, GError **error)
{
  if (!g_str_has_suffix (path, ".c") && !g_str_has_suffix (path, ".py"))
    return cls_fail (error, CLS_ERROR_INVALID, "%s: end the name in .c for C, or in .py for PyOpenCL", path);

  *language = g_str_has_suffix (path, ".c") ? CLS_EXPORT_C : CLS_EXPORT_PYOPENCL;
  return TRUE;
}

static gboolean
save_data_files (const ClsHostPlan *plan, const char *folder, GError **error)
{
  for (guint i = 0; i < plan->buffers->len; i++)
    {
      const ClsHostBuffer *buffer = cls_host_plan_get_buffer (plan, i);
      g_autofree char *path = g_build_filename (folder, buffer->file, NULL);

      if (buffer->data == CLS_HOST_DATA_FILE && !cls_file_write (path, buffer->cells, buffer->size, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
cls_export_save (const ClsCase *kase, const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (ClsHostPlan) plan = NULL;
  g_autofree char *text = NULL;
  ClsExportLanguage language = CLS_EXPORT_C;

  if (!cls_export_language_from_path (path, &language, error))
    return FALSE;
  plan = cls_host_plan_new (kase, path, error);
  if (plan == NULL)
    return FALSE;

  text = language == CLS_EXPORT_C ? cls_host_write_c (plan) : cls_host_write_python (plan);
  return save_data_files (plan, folder, error) && cls_file_write_text (path, text, error);
}
