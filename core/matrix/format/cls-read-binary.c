/* Elements as they lie in memory: NumPy's .npy, which describes them in a header, and raw dumps, which the
 * user describes. */
#include "cls-reader.h"

#include "cls-memory.h"

#define NPY_MAGIC_LENGTH 6
#define LONGEST_NPY_HEADER 65536

typedef struct
{
  ClsType type;
  ClsLayout layout;
  gboolean big_endian, is_boolean;
} Dump;

static void
swap_bytes (char *elements, gsize count, gsize size)
{
  for (char *element = elements; element < elements + count * size; element += size)
    for (gsize i = 0; i < size / 2; i++)
      {
        char kept = element[i];

        element[i] = element[size - 1 - i];
        element[size - 1 - i] = kept;
      }
}

/* Memory is taken as the data comes, so a header's claim alone costs nothing. */
static char *
read_bytes (ClsInput *input, gsize wanted, gsize *size, GError **error)
{
  g_autofree char *data = g_malloc (1);
  gsize capacity = 0;
  ClsSlice next;

  for (*size = 0; *size < wanted && !cls_slice_is_empty (next = cls_input_peek (input, 1));)
    {
      gsize count = MIN (cls_slice_get_length (next), wanted - *size);

      if (*size + count > capacity)
        {
          capacity = MIN (2 * (*size + count), wanted);
          if (!cls_reallocate ((gpointer *) &data, capacity, 1, error))
            return NULL;
        }
      memcpy (data + *size, next.start, count);
      cls_input_skip (input, count);
      *size += count;
    }
  return g_steal_pointer (&data);
}

static ClsMatrix *
read_dump (ClsReader *reader, const Dump *dump, GError **error)
{
  const ClsLayout *layout = &dump->layout;
  gsize count = cls_layout_get_length (layout), element_size = cls_type_get_size (dump->type), size;
  g_autofree char *elements = NULL;

  if (!cls_layout_validate (layout, error)
      || (elements = read_bytes (reader->input, count * element_size, &size, error)) == NULL)
    return NULL;
  if (size < count * element_size)
    {
      cls_fail (error, CLS_ERROR_INVALID,
                "the file is truncated: it holds %zu of the %zu values of a %zux%zu %s matrix",
                size / element_size, count, layout->stored_rows, layout->stored_columns,
                cls_type_get_name (dump->type));
      return NULL;
    }

  if (dump->big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN))
    swap_bytes (elements, count, element_size);
  for (gsize i = 0; dump->is_boolean && i < count; i++)
    elements[i] = (char) (elements[i] != 0);
  return cls_matrix_new_take (dump->type, layout, g_steal_pointer (&elements));
}

ClsMatrix *
cls_read_raw (ClsReader *reader, GError **error)
{
  const ClsReadOptions *options = reader->options;
  Dump dump = { options->type, *options->raw_layout, options->raw_big_endian, FALSE };
  g_autoptr (ClsMatrix) matrix = NULL;

  if (!options->has_type)
    {
      cls_fail (error, CLS_ERROR_INVALID, "a raw dump does not tell its type; name one");
      return NULL;
    }

  /* Too much data most likely means a wrong type or shape, which would misread every cell. */
  matrix = read_dump (reader, &dump, error);
  if (matrix != NULL && !cls_slice_is_empty (cls_input_peek (reader->input, 1)))
    {
      cls_fail (error, CLS_ERROR_INVALID,
                "the file is longer than the %zu bytes of a %zux%zu %s matrix; check the type, the shape and "
                "the stored size",
                g_bytes_get_size (cls_matrix_get_bytes (matrix)), dump.layout.stored_rows,
                dump.layout.stored_columns, cls_type_get_name (dump.type));
      return NULL;
    }
  return g_steal_pointer (&matrix);
}

static gboolean
refuse_descr (char kind, ClsSlice descr, GError **error)
{
  g_autofree char *quoted = cls_slice_quote (descr);
  const char *contents = kind == 'c'                  ? "complex values"
                         : kind == 'O'                ? "pickled Python objects"
                         : kind == 'U' || kind == 'S' ? "strings"
                         : kind == 'M' || kind == 'm' ? "dates or times"
                                                      : "a type that OpenCL lacks";

  return cls_fail (error, CLS_ERROR_INVALID,
                   "the array holds %s (dtype %s); only real numbers of up to 64 bits are read", contents,
                   quoted);
}

/* NumPy writes "<f4", and also reads the names and C's letters that other writers use. */
static void
resolve_alias (ClsSlice name, char *kind, gsize *size)
{
  static const char *const aliases[][2] = {
    { "b1", "(bool_?|\\?)$" },
    { "f2", "(float16|half|e)$" },
    { "f4", "(float32|single|f)$" },
    { "f8", "(float(64|_)?|double|d)$" },
    { "i1", "(int8|byte|b)$" },
    { "i2", "(int16|short|h)$" },
    { "i4", "(int32|intc|i)$" },
    { "i8", "(int(64|_|p)?|long(long)?|[lqp])$" },
    { "u1", "(uint8|ubyte|B)$" },
    { "u2", "(uint16|ushort|H)$" },
    { "u4", "(uint32|uintc|I)$" },
    { "u8", "(uint(64|p)?|ulong(long)?|[LQP])$" },
    { "c0", "(c(omplex|single|double).*|[FD])$" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (aliases); i++)
    if (cls_slice_match (name, aliases[i][1], NULL, 0))
      {
        *kind = aliases[i][0][0];
        *size = (gsize) g_ascii_digit_value (aliases[i][0][1]);
      }
}

static gboolean
parse_descr (ClsSlice header, Dump *dump, GError **error)
{
  ClsSlice parts[5];
  gsize size = 0;
  char kind;

  if (cls_slice_match (header, "(?s).*?descr['\"]\\s*:\\s*\\[", NULL, 0))
    return cls_fail (error, CLS_ERROR_INVALID,
                     "the array holds records with named fields, not plain numbers");
  if (!cls_slice_match (header, "(?s).*?descr['\"]\\s*:\\s*u?['\"](([<>|=]?)([^'\"])([^'\"]*))['\"]", parts,
                        5))
    return cls_fail (error, CLS_ERROR_INVALID, "the .npy header is damaged: it names no type");

  kind = *parts[3].start;
  cls_numeral_parse_count (parts[4], &size);
  resolve_alias ((ClsSlice){ parts[3].start, parts[1].end }, &kind, &size);
  dump->is_boolean = kind == 'b' && size == 1;
  dump->big_endian = cls_slice_has_prefix (parts[2], ">")
                     || (G_BYTE_ORDER == G_BIG_ENDIAN && !cls_slice_has_prefix (parts[2], "<"));
  for (dump->type = 0; dump->type < CLS_N_TYPES; dump->type++)
    if (cls_type_get_size (dump->type) == size
        && cls_type_get_numpy_kind (dump->type) == (dump->is_boolean ? 'u' : kind))
      return TRUE;
  return refuse_descr (kind, parts[1], error);
}

static gboolean
parse_layout (ClsSlice header, ClsLayout *layout, GError **error)
{
  ClsSlice order[2], shape[2], side[2];
  gsize sides[2] = { 1, 1 };
  guint dimensions = 0;

  if (!cls_slice_match (header, "(?s).*?fortran_order['\"]\\s*:\\s*(True|False)", order, 2)
      || !cls_slice_match (header, "(?s).*?shape['\"]\\s*:\\s*\\(((?:\\s*\\d++L?\\s*,?)*+)\\s*\\)", shape, 2))
    return cls_fail (error, CLS_ERROR_INVALID, "the .npy header is damaged: it gives no shape or no order");

  for (ClsSlice rest = shape[1]; cls_slice_match (rest, "\\D*(\\d+)", side, 2); rest.start = side[0].end)
    {
      sides[0] = sides[1];
      cls_numeral_parse_count (side[1], &sides[1]);
      dimensions++;
    }
  if (dimensions > 2)
    {
      g_autofree char *text = cls_slice_dup (shape[1]);

      return cls_fail (error, CLS_ERROR_INVALID, "the array has %u dimensions (%.60s); a matrix has 2",
                       dimensions, g_strdelimit (text, "\r\n\v\f", ' '));
    }

  *layout = cls_layout_dense (sides[0], sides[1]);
  layout->order = *order[1].start == 'T' ? CLS_ORDER_COLUMN : CLS_ORDER_ROW;
  return TRUE;
}

static gboolean
read_npy_header (ClsInput *input, Dump *dump, GError **error)
{
  ClsSlice data = cls_input_peek (input, LONGEST_NPY_HEADER + 12), header;
  const guint8 *bytes = (const guint8 *) data.start + NPY_MAGIC_LENGTH;
  gsize length = 0, start;

  if (cls_slice_get_length (data) < 12 || !cls_slice_has_prefix (data, "\x93NUMPY"))
    return cls_fail (error, CLS_ERROR_INVALID, "the .npy header is truncated or damaged");
  if (bytes[0] < 1 || bytes[0] > 3)
    return cls_fail (error, CLS_ERROR_INVALID, "this is version %d.%d of .npy; only 1 to 3 are read",
                     bytes[0], bytes[1]);

  start = bytes[0] == 1 ? 10 : 12;
  for (gsize i = start; i-- > 8;)
    length = length << 8 | (guint8) data.start[i];
  if (start + length > cls_slice_get_length (data))
    return cls_fail (error, CLS_ERROR_INVALID, "the .npy header is truncated or damaged: it claims %zu bytes",
                     length);

  header = (ClsSlice){ data.start + start, data.start + start + length };
  cls_input_skip (input, start + length);
  return parse_descr (header, dump, error) && parse_layout (header, &dump->layout, error);
}

ClsMatrix *
cls_read_npy (ClsReader *reader, GError **error)
{
  g_autoptr (ClsMatrix) matrix = NULL;
  Dump dump = { 0 };
  ClsLayout dense;
  ClsSlice rest;

  if (!read_npy_header (reader->input, &dump, error) || (matrix = read_dump (reader, &dump, error)) == NULL)
    return NULL;

  rest = cls_input_peek (reader->input, NPY_MAGIC_LENGTH);
  if (!cls_slice_is_empty (rest))
    cls_reader_remark (reader, "%s after the first array left out",
                       cls_slice_has_prefix (rest, "\x93NUMPY") ? "further arrays" : "data");

  dense = cls_layout_dense (dump.layout.rows, dump.layout.columns);
  return cls_matrix_convert (matrix, reader->options->has_type ? reader->options->type : dump.type, &dense,
                             error);
}
