#include "cls-file.h"

#include "cls-memory.h"
#include "cls-text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FILE, fclose)

gboolean
cls_file_fail (GError **error, const char *verb, const char *path)
{
  const char *reason = g_strerror (errno);
  g_autofree char *name = g_filename_display_name (path);

  return cls_fail (error, CLS_ERROR_INVALID, "cannot %s %s: %s", verb, name, reason);
}

void
cls_reserve_standard_streams (void)
{
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    if (fcntl (stream, F_GETFD) < 0)
      g_open ("/dev/null", O_RDONLY, 0);
}

static gboolean
stat_regular (const char *path, GStatBuf *status, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  if (g_stat (path, status) != 0)
    return cls_file_fail (error, "read", path);
  return S_ISREG (status->st_mode)
         || cls_fail (error, CLS_ERROR_INVALID, "cannot read %s: it is %s", name,
                      S_ISDIR (status->st_mode) ? "a folder" : "not a regular file");
}

gboolean
cls_file_check_regular (const char *path, GError **error)
{
  GStatBuf status;

  return stat_regular (path, &status, error);
}

char *
cls_file_resolve (const char *path)
{
  char resolved[PATH_MAX];

  return realpath (path, resolved) != NULL ? g_strdup (resolved) : g_canonicalize_filename (path, NULL);
}

const char *
cls_path_get_within (const char *path, const char *folder)
{
  gsize length = strlen (folder);

  if (!g_str_has_prefix (path, folder))
    return NULL;
  if (path[length] == '/')
    return path + length + 1;
  return path[length] == '\0' || g_str_has_suffix (folder, "/") ? path + length : NULL;
}

static gboolean
check_readable (const char *path, gsize limit, gsize *size, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *most = g_format_size_full (limit, G_FORMAT_SIZE_IEC_UNITS);
  GStatBuf status;

  if (!stat_regular (path, &status, error))
    return FALSE;
  *size = (gsize) status.st_size;
  return *size <= limit || cls_fail (error, CLS_ERROR_LIMIT, "%s is larger than the limit of %s", name, most);
}

GBytes *
cls_file_read (const char *path, gsize limit, GError **error)
{
  g_autoptr (FILE) stream = NULL;
  g_autofree char *data = NULL;
  gsize size = 0;

  if (!check_readable (path, limit, &size, error) || (data = cls_allocate (size + 1, 1, error)) == NULL)
    return NULL;

  stream = fopen (path, "rbe");
  if (stream != NULL)
    size = fread (data, 1, size, stream);
  if (stream == NULL || ferror (stream))
    {
      cls_file_fail (error, "read", path);
      return NULL;
    }
  return g_bytes_new_take (g_steal_pointer (&data), size);
}

char *
cls_file_read_text (const char *path, gsize limit, GError **error)
{
  g_autoptr (GBytes) bytes = cls_file_read (path, limit, error);
  g_autofree char *name = g_filename_display_name (path);
  char *text = NULL;

  if (bytes != NULL && (text = cls_text_decode (bytes, error)) == NULL)
    g_prefix_error (error, "%s: ", name);
  return text;
}

char *
cls_file_number_name (const char *stem, guint number, const char *ending)
{
  return number == 1 ? g_strconcat (stem, ending, NULL) : g_strdup_printf ("%s-%u%s", stem, number, ending);
}

char *
cls_file_find_name (const char *folder, const char *stem, const char *ending, GBytes *bytes)
{
  for (guint number = 1;; number++)
    {
      g_autofree char *name = cls_file_number_name (stem, number, ending);
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autoptr (GBytes) there = NULL;
      GStatBuf status;

      if (g_lstat (path, &status) != 0)
        return g_steal_pointer (&name);
      there = S_ISREG (status.st_mode) ? cls_file_read (path, g_bytes_get_size (bytes), NULL) : NULL;
      if (there != NULL && g_bytes_equal (there, bytes))
        return g_steal_pointer (&name);
    }
}

gboolean
cls_file_is_same (const char *a, const char *b)
{
  GStatBuf first, second;

  return stat_regular (g_str_equal (a, "-") ? "/dev/stdin" : a, &first, NULL)
         && stat_regular (b, &second, NULL) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* Takes @descriptor over. */
static gboolean
write_descriptor (int descriptor, const char *path, ClsFileWriter writer, gconstpointer user_data,
                  GError **error)
{
  g_autoptr (FILE) stream = descriptor >= 0 ? fdopen (descriptor, "wb") : NULL;

  if (stream == NULL)
    return cls_file_fail (error, "write", path);
  if (!writer (stream, user_data, error))
    return FALSE;

  /* EINVAL comes from pipes and devices, which have nothing to sync. */
  if (fflush (stream) != 0 || ferror (stream) || (fsync (descriptor) != 0 && errno != EINVAL))
    return cls_file_fail (error, "write", path);
  return TRUE;
}

gboolean
cls_file_write_with (const char *path, ClsFileWriter writer, gconstpointer user_data, GError **error)
{
  g_autofree char *target = cls_file_resolve (path);
  g_autofree char *folder = g_path_get_dirname (target);
  g_autofree char *temporary = g_build_filename (folder, ".clscope-XXXXXX", NULL);
  GStatBuf status;
  gboolean exists = g_stat (path, &status) == 0;
  int descriptor;

  if (exists && !S_ISREG (status.st_mode))
    return write_descriptor (g_open (path, O_WRONLY | O_CLOEXEC, 0), path, writer, user_data, error);

  /* Renaming would get around a file's write protection. */
  if (exists && g_access (path, W_OK) != 0)
    return cls_file_fail (error, "write", path);

  descriptor = g_mkstemp_full (temporary, O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0)
    return cls_file_fail (error, "write", path);
  if (exists)
    fchmod (descriptor, status.st_mode & 0777);

  if (write_descriptor (descriptor, path, writer, user_data, error)
      && (g_rename (temporary, target) == 0 || cls_file_fail (error, "write", path)))
    return TRUE;

  g_unlink (temporary);
  return FALSE;
}

static gboolean
write_vector (FILE *stream, gconstpointer user_data, GError **error G_GNUC_UNUSED)
{
  const GOutputVector *vector = user_data;

  if (vector->size > 0)
    fwrite (vector->buffer, 1, vector->size, stream);
  return TRUE;
}

gboolean
cls_file_write (const char *path, const void *data, gsize size, GError **error)
{
  return cls_file_write_with (path, write_vector, &(GOutputVector){ data, size }, error);
}

gboolean
cls_file_write_text (const char *path, const char *text, GError **error)
{
  return cls_file_write (path, text, strlen (text), error);
}
