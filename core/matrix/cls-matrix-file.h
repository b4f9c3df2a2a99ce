/* Matrices in and out of files. Reading goes by content, writing by the name's ending. */
#pragma once

#include "matrix/cls-matrix.h"

/* Zeroed, or NULL in its place, it lets the content choose the type. */
typedef struct
{
  gboolean has_type;
  ClsType type;
} ClsReadOptions;

/* @remarks, unless NULL, gets what was skipped or assumed, as a sentence, or NULL. */
ClsMatrix *cls_matrix_parse (GBytes *bytes, const ClsReadOptions *options, char **remarks, GError **error);
ClsMatrix *cls_matrix_load (const char *path, const ClsReadOptions *options, char **remarks, GError **error);

/* Writes the logical cells. A failure leaves an older file whole. */
gboolean cls_matrix_save (const ClsMatrix *self, const char *path, GError **error);
