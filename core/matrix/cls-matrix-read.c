/* Tells a file's format from its content, and hands it to that format's reader. */
#include "cls-reader.h"

#include "cls-file.h"
#include "cls-limits.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define SIGNATURE_BYTES 512

/* Files that people bring by mistake, so that the refusal can say what to do. */
static const struct
{
  gsize offset;
  const char *signature, *advice;
} foreign_formats[] = {
  { 0, "MATLAB 5.0 MAT", "a binary MATLAB file; save the matrix with writematrix or save -ascii" },
  { 0, "MATLAB 7.3 MAT", "a binary MATLAB file; save the matrix with writematrix or save -ascii" },
  { 0, "Octave-1-", "a binary Octave file; save the matrix with save -text" },
  { 0, "RDX", "a binary R file; save the matrix with write.csv" },
  { 0, "\x89HDF", "an HDF5 file; save the matrix as .npy or CSV" },
  { 0, "PAR1\x15", "a Parquet file; save the matrix as .npy or CSV" },
  { 0, "\x80\x04\x95", "a Python pickle, which is never loaded; save the array with numpy.save" },
  { 0, "\x80\x05\x95", "a Python pickle, which is never loaded; save the array with numpy.save" },
  { 0, "\xd0\xcf\x11\xe0", "a spreadsheet's workbook; save the sheet as CSV, or copy and paste its cells" },
  { 0, "%PDF-", "a PDF document, not a matrix" },
  { 0, "\x89PNG", "a picture, not a matrix" },
  { 0, "\xff\xd8\xff", "a picture, not a matrix" },
  { 4, "1AY&SY", "packed with bzip2; unpack it first" },
  { 1, "7zXZ", "packed with xz; unpack it first" },
  { 0, "\x28\xb5\x2f\xfd", "packed with zstd; unpack it first" },
  { 0, "\x1f\x8b", "packed with gzip twice; unpack it first" },
  { 257, "ustar", "a tar archive; unpack it first" },
};

/* In order: the first whose test passes reads the text. What none claims is a table. */
static const struct
{
  ClsFormatTest *test;
  ClsFormatReader *read;
} text_formats[] = {
  { cls_is_matrix_market, cls_read_matrix_market },
  { cls_is_octave_text, cls_read_octave_text },
  { cls_is_console_print, cls_read_console_print },
  { cls_is_literal, cls_read_literal },
};

static ClsMatrix *
read_text (ClsReader *reader, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (text_formats); i++)
    if (text_formats[i].test (reader))
      return text_formats[i].read (reader, error);
  return cls_read_table (reader, error);
}

/* Takes @input over. */
static ClsMatrix *
read_from (const ClsReader *outer, ClsInput *input, ClsFormatReader *read, GError **error)
{
  g_autoptr (ClsInput) owned = input;
  ClsReader reader = {
    .input = owned, .options = outer->options, .remarks = outer->remarks, .counts_rows = outer->counts_rows
  };
  g_autoptr (ClsMatrix) matrix = read (&reader, error);

  return cls_input_check (input, error) ? g_steal_pointer (&matrix) : NULL;
}

static gboolean
is_binary (ClsSlice start)
{
  for (const char *at = start.start; at < start.end; at++)
    if ((guchar) *at < '\t' || ((guchar) *at > '\r' && (guchar) *at < '\x1a'))
      return TRUE;
  return FALSE;
}

static gboolean
check_is_text (ClsSlice start, GError **error)
{
  if (cls_slice_is_empty (start))
    return cls_fail (error, CLS_ERROR_INVALID, "the file is empty");
  if (!is_binary (start) && !cls_slice_has_prefix (start, "%PDF-"))
    return TRUE;

  for (gsize i = 0; i < G_N_ELEMENTS (foreign_formats); i++)
    if (cls_slice_get_length (start) > foreign_formats[i].offset
        && cls_slice_has_prefix ((ClsSlice){ start.start + foreign_formats[i].offset, start.end },
                                 foreign_formats[i].signature))
      return cls_fail (error, CLS_ERROR_INVALID, "this is %s", foreign_formats[i].advice);
  return cls_fail (error, CLS_ERROR_INVALID,
                   "this is binary data of no known format. For a raw dump, give its type and shape: "
                   "\"clscope-cli convert --raw --type TYPE --shape ROWSxCOLUMNS\"");
}

static ClsMatrix *
read_unpacked (ClsReader *reader, GError **error)
{
  ClsSlice start = cls_input_peek (reader->input, SIGNATURE_BYTES);
  const char *charset = cls_text_detect_wide_charset (start.start, cls_slice_get_length (start));

  start.end = start.start + MIN (cls_slice_get_length (start), SIGNATURE_BYTES);
  if (cls_slice_has_prefix (start, "\x93NUMPY"))
    return cls_read_npy (reader, error);
  if (cls_slice_has_prefix (start, "PK\3\4") || cls_slice_has_prefix (start, "PK\5\6"))
    return cls_read_npz (reader, error);
  if (charset != NULL)
    return read_from (reader, cls_input_new_decoded (reader->input, charset), read_text, error);
  return check_is_text (start, error) ? read_text (reader, error) : NULL;
}

static ClsMatrix *
read_any (ClsReader *reader, GError **error)
{
  if (reader->options->raw_layout != NULL)
    return cls_read_raw (reader, error);
  if (cls_slice_has_prefix (cls_input_peek (reader->input, 2), "\x1f\x8b"))
    return read_from (reader, cls_input_new_inflated (reader->input, G_ZLIB_COMPRESSOR_FORMAT_GZIP),
                      read_unpacked, error);
  return read_unpacked (reader, error);
}

static ClsMatrix *
read_typed_values (ClsReader *reader, GError **error)
{
  reader->counts_rows = TRUE;
  return cls_is_literal (reader) ? cls_read_literal (reader, error) : cls_read_values (reader, error);
}

static ClsMatrix *
read_input (ClsInput *input, ClsFormatReader *read, const ClsReadOptions *options, char **remarks,
            GError **error)
{
  g_autoptr (GString) gathered = g_string_new (NULL);
  ClsReader outer = { .options = options != NULL ? options : &(ClsReadOptions){ 0 }, .remarks = gathered };
  ClsMatrix *matrix = read_from (&outer, input, read, error);

  if (remarks != NULL)
    *remarks = matrix != NULL && gathered->len > 0 ? g_strdup (gathered->str) : NULL;
  return matrix;
}

static GCancellable *
get_cancellable (const ClsReadOptions *options)
{
  return options != NULL ? options->cancellable : NULL;
}

ClsMatrix *
cls_matrix_parse (GBytes *bytes, const ClsReadOptions *options, char **remarks, GError **error)
{
  gsize size = g_bytes_get_size (bytes);
  const char *data = size > 0 ? g_bytes_get_data (bytes, NULL) : "";

  return read_input (cls_input_new_for_span ((ClsSlice){ data, data + size }, get_cancellable (options)),
                     read_any, options, remarks, error);
}

ClsMatrix *
cls_matrix_parse_values (const char *text, const ClsReadOptions *options, GError **error)
{
  return read_input (cls_input_new_for_span (cls_slice_of (text), get_cancellable (options)),
                     read_typed_values, options, NULL, error);
}

ClsMatrix *
cls_matrix_load (const char *path, const ClsReadOptions *options, char **remarks, GError **error)
{
  gboolean is_standard_input = g_str_equal (path, "-");
  g_autofree char *name = is_standard_input ? g_strdup ("standard input") : g_filename_display_name (path);
  int descriptor = is_standard_input ? dup (STDIN_FILENO) : g_open (path, O_RDONLY | O_CLOEXEC, 0);
  ClsMatrix *matrix = NULL;
  struct stat status;

  if (remarks != NULL)
    *remarks = NULL;
  if (descriptor < 0)
    {
      cls_file_fail (error, "read", name);
      return NULL;
    }

  if (fstat (descriptor, &status) == 0 && (guint64) status.st_size > CLS_MAX_MATRIX_FILE_BYTES)
    cls_fail (error, CLS_ERROR_LIMIT, "the file is larger than the limit of %d GiB",
              (int) (CLS_MAX_MATRIX_FILE_BYTES >> 30));
  else
    matrix = read_input (cls_input_new_for_descriptor (descriptor, get_cancellable (options)), read_any,
                         options, remarks, error);

  close (descriptor);
  if (matrix == NULL)
    g_prefix_error (error, "%s: ", name);
  return matrix;
}
