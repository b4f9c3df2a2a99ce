/* Matrices in and out of files. Reading goes by content, writing by the name's ending. */
#pragma once

#include "cls-matrix.h"

typedef enum
{
  CLS_CHOICE_AUTOMATIC,
  CLS_CHOICE_YES,
  CLS_CHOICE_NO,
} ClsChoice;

/* Zeroed, or NULL in its place, it lets the content decide everything. Text then gives the first of int,
 * long, ulong and double that holds all its numbers as they are written. */
typedef struct
{
  gboolean has_type;
  ClsType type;

  /* Delimited text. */
  char decimal_mark; /* '.' or ',' */
  ClsChoice header;  /* whether the first row names the columns */
  ClsChoice labels;  /* whether the first column names the rows */

  const char *array; /* which one, of a file that holds several */

  /* With a layout, the file is a dump of the stored elements, and needs @type. The matrix keeps its order
   * and padding; from any other file it is dense and in row order. */
  const ClsLayout *raw_layout;
  gboolean raw_big_endian;

  GCancellable *cancellable;
} ClsReadOptions;

/* @remarks, unless NULL, gets what was skipped or assumed, as a sentence, or NULL. */
ClsMatrix *cls_matrix_parse (GBytes *bytes, const ClsReadOptions *options, char **remarks, GError **error);

/* The path "-" is standard input. Errors start with the path. */
ClsMatrix *cls_matrix_load (const char *path, const ClsReadOptions *options, char **remarks, GError **error);

/* Reads "1 2; 3 4". */
ClsMatrix *cls_matrix_parse_values (const char *text, const ClsReadOptions *options, GError **error);

typedef enum
{
  CLS_FORMAT_CSV,
  CLS_FORMAT_TSV,
  CLS_FORMAT_TEXT,
  CLS_FORMAT_MATRIX_MARKET,
  CLS_FORMAT_NPY,
  CLS_FORMAT_RAW, /* the stored elements, padding too; the others hold the logical cells */
} ClsMatrixFormat;

/* @name is a path, or just an ending: "csv". */
gboolean cls_matrix_format_from_name (const char *name, ClsMatrixFormat *format, GError **error);

/* A failure leaves an older file whole. */
gboolean cls_matrix_save (const ClsMatrix *self, const char *path, GError **error);

/* The path "-" is standard output. */
gboolean cls_matrix_save_as (const ClsMatrix *self, const char *path, ClsMatrixFormat format, GError **error);

/* The file's contents. */
GBytes *cls_matrix_serialize (const ClsMatrix *self, ClsMatrixFormat format, GError **error);

/* "1 2; 3 4". */
char *cls_matrix_to_values (const ClsMatrix *self);
