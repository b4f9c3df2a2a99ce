/* For tests that use clscope as a person does: through a shell, in an empty folder. */
#pragma once

#include <glib.h>

/* The path of a temporary folder, which goes with all that it holds when it is freed. */
typedef char TestFolder;

TestFolder *test_folder_new (void);
void test_folder_free (TestFolder *self);

/* Makes the folders that @name needs. */
void test_folder_write (const TestFolder *self, const char *name, const char *text);

/* Runs @command in bash. Returns what it printed on both outputs. */
char *test_shell_run (const TestFolder *folder, const char *command, int *status);

/* The same, for a command that must end with @status. */
char *test_shell_expect (const TestFolder *folder, int status, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* Asserts that the command ends with @status, and prints @text somewhere. */
void test_shell_assert (const TestFolder *folder, int status, const char *text, const char *format, ...)
    G_GNUC_PRINTF (4, 5);

/* Puts @folder first in the list that the environment's @variable holds. */
void test_shell_prepend (const char *variable, const char *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestFolder, test_folder_free)
