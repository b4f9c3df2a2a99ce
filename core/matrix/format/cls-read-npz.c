/* NumPy's .npz: a zip archive of .npy files, stored or deflated. */
#include "cls-reader.h"

#include <zlib.h>

#define END_RECORD_SIZE 22
#define DIRECTORY_ENTRY_SIZE 46
#define LOCAL_HEADER_SIZE 30
#define METHOD_STORED 0
#define METHOD_DEFLATED 8

typedef struct
{
  guint method, checksum;
  gboolean encrypted;
  guint64 size, packed_size, offset;
} Member;

/* A little-endian field, or 0 where it does not lie within @data. */
static guint64
get_field (ClsSlice data, guint64 offset, guint size)
{
  guint64 value = 0;

  if (offset > cls_slice_get_length (data) || size > cls_slice_get_length (data) - offset)
    return 0;
  while (size-- > 0)
    value = value << 8 | (guint8) data.start[offset + size];
  return value;
}

/* As much of the part as lies within @data. */
static ClsSlice
get_part (ClsSlice data, guint64 offset, guint64 size)
{
  data.start += MIN (offset, cls_slice_get_length (data));
  data.end = data.start + MIN (size, cls_slice_get_length (data));
  return data;
}

static gboolean
refuse_damaged (GError **error)
{
  return cls_fail (error, CLS_ERROR_INVALID, "the archive is damaged or truncated");
}

/* Fields too large for 32 bits are all ones, and stand in a zip64 record among the extras. */
static void
read_large_fields (ClsSlice extras, Member *member)
{
  guint64 *fields[] = { &member->size, &member->packed_size, &member->offset };
  guint64 at = 0;

  while (at < cls_slice_get_length (extras) && get_field (extras, at, 2) != 1)
    at += 4 + get_field (extras, at + 2, 2);
  for (gsize i = 0, n_read = 0; i < G_N_ELEMENTS (fields); i++)
    if (*fields[i] == G_MAXUINT32)
      *fields[i] = get_field (extras, at + 4 + 8 * n_read++, 8);
}

static ClsSlice
find_directory (ClsSlice archive)
{
  for (gsize end = cls_slice_get_length (archive); end >= END_RECORD_SIZE; end--)
    {
      ClsSlice record = get_part (archive, end - END_RECORD_SIZE, END_RECORD_SIZE);
      guint64 offset;

      if (!cls_slice_has_prefix (record, "PK\5\6"))
        continue;
      offset = get_field (record, 16, 4);
      if (offset == G_MAXUINT32)
        offset = get_field (archive, get_field (archive, end - END_RECORD_SIZE - 12, 8) + 48, 8);
      return get_part (archive, offset, G_MAXUINT64);
    }
  return get_part (archive, 0, 0);
}

static gboolean
list_arrays (ClsSlice archive, GPtrArray *names, GArray *members, GError **error)
{
  ClsSlice entry = find_directory (archive);

  if (!cls_slice_has_prefix (entry, "PK\1\2"))
    return refuse_damaged (error);

  while (cls_slice_has_prefix (entry, "PK\1\2"))
    {
      guint64 name_length = get_field (entry, 28, 2), extras_length = get_field (entry, 30, 2);
      g_autofree char *name = cls_slice_dup (get_part (entry, DIRECTORY_ENTRY_SIZE, name_length));
      Member member = {
        .encrypted = get_field (entry, 8, 2) & 1,
        .method = get_field (entry, 10, 2),
        .checksum = get_field (entry, 16, 4),
        .packed_size = get_field (entry, 20, 4),
        .size = get_field (entry, 24, 4),
        .offset = get_field (entry, 42, 4),
      };

      if (g_str_has_prefix (name, "xl/") || g_str_equal (name, "content.xml"))
        return cls_fail (
            error, CLS_ERROR_INVALID,
            "this is a spreadsheet's workbook; save the sheet as CSV, or copy and paste its cells");
      if (g_str_has_suffix (name, ".npy"))
        {
          read_large_fields (get_part (entry, DIRECTORY_ENTRY_SIZE + name_length, extras_length), &member);
          g_ptr_array_add (names, g_strndup (name, strlen (name) - strlen (".npy")));
          g_array_append_val (members, member);
        }
      entry = get_part (entry, DIRECTORY_ENTRY_SIZE + name_length + extras_length + get_field (entry, 32, 2),
                        G_MAXUINT64);
    }

  return names->len > 0
         || cls_fail (error, CLS_ERROR_INVALID, "this zip archive holds no NumPy array; unpack it first");
}

static ClsInput *
open_member (ClsInput *packed, const Member *member)
{
  return member->method == METHOD_DEFLATED ? cls_input_new_inflated (packed, G_ZLIB_COMPRESSOR_FORMAT_RAW)
                                           : NULL;
}

static gboolean
verify_member (const ClsReader *reader, ClsSlice data, const Member *member, GError **error)
{
  g_autoptr (ClsInput) packed = cls_input_new_for_span (data, reader->options->cancellable);
  g_autoptr (ClsInput) inflated = open_member (packed, member);
  ClsInput *input = inflated != NULL ? inflated : packed;
  uLong checksum = 0;

  for (ClsSlice next; !cls_slice_is_empty (next = cls_input_peek (input, 1));
       cls_input_skip (input, cls_slice_get_length (next)))
    checksum = crc32_z (checksum, (const Bytef *) next.start, cls_slice_get_length (next));
  return cls_input_check (input, error) && (checksum == member->checksum || refuse_damaged (error));
}

static ClsMatrix *
read_member (const ClsReader *reader, ClsSlice archive, const Member *member, GError **error)
{
  ClsSlice header = get_part (archive, member->offset, G_MAXUINT64);
  ClsSlice data = get_part (header, LOCAL_HEADER_SIZE + get_field (header, 26, 2) + get_field (header, 28, 2),
                            member->packed_size);
  g_autoptr (ClsInput) packed = cls_input_new_for_span (data, reader->options->cancellable);
  g_autoptr (ClsInput) inflated = open_member (packed, member);
  g_autoptr (ClsMatrix) matrix = NULL;
  ClsReader inner = *reader;

  if (member->encrypted || (member->method != METHOD_STORED && member->method != METHOD_DEFLATED))
    {
      cls_fail (error, CLS_ERROR_INVALID,
                "the archive is encrypted, or packed in a way that NumPy does not use");
      return NULL;
    }

  inner.input = inflated != NULL ? inflated : packed;
  matrix = cls_read_npy (&inner, error);
  if (!cls_input_check (inner.input, error) || matrix == NULL || !verify_member (reader, data, member, error))
    return NULL;
  return g_steal_pointer (&matrix);
}

static gboolean
check_dense (GPtrArray *names, GError **error)
{
  static const char *const keys[] = { "format", "shape", "data" };
  guint n_found = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    n_found += g_ptr_array_find_with_equal_func (names, keys[i], g_str_equal, NULL);

  /* Every sparse format has indexes beside these. */
  return n_found < G_N_ELEMENTS (keys) || names->len == n_found
         || cls_fail (error, CLS_ERROR_INVALID,
                      "this is a SciPy sparse matrix; save it with scipy.io.mmwrite, or as a dense array");
}

ClsMatrix *
cls_read_npz (ClsReader *reader, GError **error)
{
  /* The directory lies at the end, so all of the archive is needed. */
  ClsSlice archive = cls_input_peek (reader->input, G_MAXSIZE);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (Member));
  int chosen;

  if (!list_arrays (archive, names, members, error)
      || (reader->options->array == NULL && !check_dense (names, error))
      || (chosen = cls_reader_choose_array (reader, names, error)) < 0)
    return NULL;
  return read_member (reader, archive, &g_array_index (members, Member, chosen), error);
}
