#include "cls-test-shell.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

TestFolder *
test_folder_new (void)
{
  g_autoptr (GError) error = NULL;
  char *path = g_dir_make_tmp ("clscope-test-XXXXXX", &error);

  g_assert_no_error (error);
  return path;
}

void
test_folder_free (TestFolder *self)
{
  const char *argv[] = { "rm", "-rf", "--", self, NULL };

  g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL);
  g_free (self);
}

void
test_folder_write (const TestFolder *self, const char *name, const char *text)
{
  g_autofree char *path = g_build_filename (self, name, NULL);
  g_autofree char *parent = g_path_get_dirname (path);
  g_autoptr (GError) error = NULL;

  g_assert_no_errno (g_mkdir_with_parents (parent, 0700));
  g_file_set_contents (path, text, -1, &error);
  g_assert_no_error (error);
}

char *
test_shell_run (const TestFolder *folder, const char *command, int *status)
{
  g_autofree char *script = g_strconcat ("exec 2>&1\n", command, NULL);
  const char *argv[] = { "bash", "-o", "pipefail", "-c", script, NULL };
  g_autoptr (GError) error = NULL;
  char *output = NULL;
  int ending;

  g_spawn_sync (folder, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, &ending,
                &error);
  g_assert_no_error (error);
  *status = WIFEXITED (ending) ? WEXITSTATUS (ending) : 128 + WTERMSIG (ending);
  return output;
}

G_GNUC_PRINTF (4, 0)
static char *
run_and_compare (const TestFolder *folder, int status, const char *text, const char *format,
                 va_list arguments)
{
  g_autofree char *command = g_strdup_vprintf (format, arguments);
  int actual;
  char *output = test_shell_run (folder, command, &actual);

  if (actual != status || strstr (output, text) == NULL)
    g_error ("Expected status %d and \"%s\" from: %s\nGot status %d and:\n%s", status, text, command, actual,
             output);
  return output;
}

char *
test_shell_expect (const TestFolder *folder, int status, const char *format, ...)
{
  va_list arguments;
  char *output;

  va_start (arguments, format);
  output = run_and_compare (folder, status, "", format, arguments);
  va_end (arguments);
  return output;
}

void
test_shell_assert (const TestFolder *folder, int status, const char *text, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_free (run_and_compare (folder, status, text, format, arguments));
  va_end (arguments);
}

void
test_shell_prepend (const char *variable, const char *folder)
{
  g_autofree char *list = g_strjoin (":", folder, g_getenv (variable), NULL);

  g_setenv (variable, list, TRUE);
}
