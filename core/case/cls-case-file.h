/* The .clcase format. Reading one runs nothing. */
#pragma once

#include "case/cls-case.h"

/* Reads the case with the sources and matrices that it names. Errors start with "file:line: ". */
ClsCase *cls_case_load (const char *path, GError **error);

/* Finds a file that a case names, where it is not on disk: a lesson, a test. */
typedef GBytes *(*ClsCaseFetch) (const char *path, gpointer user_data, GError **error);

ClsCase *cls_case_parse (const char *text, const char *name, ClsCaseFetch fetch, gpointer user_data,
                         GError **error);

/* The text of the case file alone. */
char *cls_case_to_text (const ClsCase *self);

/* Writes the case, and beside it all that it needs to open anywhere. Each file is replaced atomically. */
gboolean cls_case_save (const ClsCase *self, const char *path, GError **error);
