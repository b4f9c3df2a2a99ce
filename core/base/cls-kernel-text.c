#include "cls-kernel-text.h"

#include "cls-kernel-resources.h"

const char *
cls_kernel_text_get (const char *path)
{
  g_autofree char *name = g_strconcat ("/org/clscope/kernels/", path, NULL);
  g_autoptr (GBytes) bytes = g_resource_lookup_data (cls_kernels_get_resource (), name, 0, NULL);

  g_return_val_if_fail (bytes != NULL, "");

  /* Uncompressed resources lie in the program's image, with a NUL after them. */
  return g_bytes_get_data (bytes, NULL);
}
