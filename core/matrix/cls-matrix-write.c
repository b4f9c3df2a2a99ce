/* Files hold a half or a float with the digits of its exact value, and a whole one with ".0". So a reader
 * that does not know the type, NumPy or ourselves, still gets the very same numbers. Text for people has
 * the fewest digits that the type needs. */
#include "cls-matrix-file.h"

#include "cls-file.h"
#include "cls-text.h"

#include <stdlib.h>

#define NPY_PREAMBLE_SIZE 10
#define NPY_ALIGNMENT 64

typedef struct
{
  const ClsMatrix *matrix;
  ClsMatrixFormat format;
} Contents;

static const char *
format_for_file (const ClsMatrix *matrix, gsize row, gsize column, char text[CLS_NUMBER_TEXT_SIZE])
{
  ClsType type = cls_matrix_get_element_type (matrix);

  cls_type_format (cls_type_is_float (type) ? CLS_TYPE_DOUBLE : type, cls_matrix_get (matrix, row, column),
                   text);
  if (cls_type_is_float (type) && strpbrk (text, ".en") == NULL)
    g_strlcat (text, ".0", CLS_NUMBER_TEXT_SIZE);
  return text;
}

static void
write_delimited (FILE *stream, const ClsMatrix *matrix, char separator)
{
  const ClsLayout *layout = cls_matrix_get_layout (matrix);
  char text[CLS_NUMBER_TEXT_SIZE];

  for (gsize row = 0; row < layout->rows && !ferror (stream); row++)
    for (gsize column = 0; column < layout->columns; column++)
      {
        fputs_unlocked (format_for_file (matrix, row, column, text), stream);
        putc_unlocked (column + 1 < layout->columns ? separator : '\n', stream);
      }
}

static void
write_matrix_market (FILE *stream, const ClsMatrix *matrix)
{
  const ClsLayout *layout = cls_matrix_get_layout (matrix);
  ClsType type = cls_matrix_get_element_type (matrix);
  const char *field = cls_type_is_float (type) ? "real"
                      : type == CLS_TYPE_ULONG ? "unsigned-integer"
                                               : "integer";
  char text[CLS_NUMBER_TEXT_SIZE];

  fprintf (stream, "%%%%MatrixMarket matrix array %s general\n%% clscope type %s\n%zu %zu\n", field,
           cls_type_get_name (type), layout->rows, layout->columns);
  for (gsize column = 0; column < layout->columns && !ferror (stream); column++)
    for (gsize row = 0; row < layout->rows; row++)
      {
        fputs_unlocked (format_for_file (matrix, row, column, text), stream);
        putc_unlocked ('\n', stream);
      }
}

static void
write_elements (FILE *stream, const ClsMatrix *matrix)
{
  GBytes *bytes = cls_matrix_get_bytes (matrix);

  fwrite (g_bytes_get_data (bytes, NULL), 1, g_bytes_get_size (bytes), stream);
}

static gboolean
write_npy (FILE *stream, const ClsMatrix *matrix, GError **error)
{
  ClsType type = cls_matrix_get_element_type (matrix);
  ClsLayout layout =
      cls_layout_dense (cls_matrix_get_layout (matrix)->rows, cls_matrix_get_layout (matrix)->columns);
  g_autoptr (ClsMatrix) dense = cls_matrix_convert (matrix, type, &layout, error);
  gsize size = cls_type_get_size (type);
  g_autofree char *header =
      g_strdup_printf ("{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%zu, %zu), }",
                       size == 1                      ? '|'
                       : G_BYTE_ORDER == G_BIG_ENDIAN ? '>'
                                                      : '<',
                       cls_type_get_numpy_kind (type), size, layout.rows, layout.columns);
  int length = 2 * NPY_ALIGNMENT - NPY_PREAMBLE_SIZE;

  if (dense == NULL)
    return FALSE;
  fprintf (stream, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, length, 0, length - 1, header);
  write_elements (stream, dense);
  return TRUE;
}

static gboolean
write_contents (FILE *stream, gconstpointer user_data, GError **error)
{
  const Contents *contents = user_data;

  switch (contents->format)
    {
    case CLS_FORMAT_NPY:
      return write_npy (stream, contents->matrix, error);
    case CLS_FORMAT_MATRIX_MARKET:
      write_matrix_market (stream, contents->matrix);
      break;
    case CLS_FORMAT_RAW:
      write_elements (stream, contents->matrix);
      break;
    default:
      write_delimited (stream, contents->matrix,
                       contents->format == CLS_FORMAT_CSV   ? ','
                       : contents->format == CLS_FORMAT_TSV ? '\t'
                                                            : ' ');
    }
  return TRUE;
}

gboolean
cls_matrix_format_from_name (const char *name, ClsMatrixFormat *format, GError **error)
{
  /* In the order of ClsMatrixFormat. */
  static const char *const endings[] = { "csv", "tsv", "txt", "mtx", "npy", "bin", NULL };
  const char *dot = strrchr (name, '.');
  int chosen = cls_text_choose (dot != NULL ? dot + 1 : name, endings, "format", NULL);
  g_autofree char *shown = g_filename_display_name (name);

  if (chosen < 0)
    return cls_fail (error, CLS_ERROR_INVALID,
                     "\"%s\" names no format that is written: use .csv, .tsv, .txt, .mtx, .npy or .bin",
                     shown);
  *format = (ClsMatrixFormat) chosen;
  return TRUE;
}

gboolean
cls_matrix_save_as (const ClsMatrix *self, const char *path, ClsMatrixFormat format, GError **error)
{
  Contents contents = { self, format };

  if (!g_str_equal (path, "-"))
    return cls_file_write_with (path, write_contents, &contents, error);
  return write_contents (stdout, &contents, error)
         && ((fflush (stdout) == 0 && !ferror (stdout))
             || cls_file_fail (error, "write to", "standard output"));
}

gboolean
cls_matrix_save (const ClsMatrix *self, const char *path, GError **error)
{
  ClsMatrixFormat format = CLS_FORMAT_CSV;

  return cls_matrix_format_from_name (path, &format, error) && cls_matrix_save_as (self, path, format, error);
}

GBytes *
cls_matrix_serialize (const ClsMatrix *self, ClsMatrixFormat format, GError **error)
{
  char *data = NULL;
  size_t size = 0;
  FILE *stream = open_memstream (&data, &size);
  gboolean written =
      stream != NULL && write_contents (stream, &(Contents){ self, format }, NULL) && !ferror (stream);

  if (stream != NULL && fclose (stream) == 0 && written)
    return g_bytes_new_with_free_func (data, size, free, data);

  free (data);
  cls_fail (error, CLS_ERROR_LIMIT, "there is not enough memory to write the matrix");
  return NULL;
}

char *
cls_matrix_to_values (const ClsMatrix *self)
{
  const ClsLayout *layout = cls_matrix_get_layout (self);
  GString *values = g_string_new (NULL);
  char text[CLS_NUMBER_TEXT_SIZE];

  for (gsize row = 0; row < layout->rows; row++)
    for (gsize column = 0; column < layout->columns; column++)
      {
        if (values->len > 0)
          g_string_append (values, column > 0 ? " " : "; ");
        g_string_append (values, cls_type_format (cls_matrix_get_element_type (self),
                                                  cls_matrix_get (self, row, column), text));
      }
  return g_string_free (values, FALSE);
}
