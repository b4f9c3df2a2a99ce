#include "cls-input.h"

#include "cls-limits.h"
#include "cls-memory.h"

#include <errno.h>
#include <unistd.h>

#define CHUNK ((gsize) 1 << 16)
#define ESCAPE "\033"

struct ClsInput
{
  /* Where the bytes come from: @source through @converter, else @descriptor, else @data. */
  ClsInput *source;
  GConverter *converter;
  int descriptor;
  ClsSlice data;
  GCancellable *cancellable;

  char *buffer; /* unread from @start to @end, with a NUL there */
  gsize start, end, capacity;
  guint64 total;
  gsize line;
  gboolean ended, drained;
  GError *error;

  gboolean marked;
  gsize mark, marked_line;
};

static ClsInput *
new_input (ClsInput prototype)
{
  prototype.buffer = g_malloc0 (1);
  return g_memdup2 (&prototype, sizeof prototype);
}

ClsInput *
cls_input_new_for_descriptor (int descriptor, GCancellable *cancellable)
{
  return new_input ((ClsInput){ .descriptor = descriptor, .cancellable = cancellable });
}

ClsInput *
cls_input_new_for_span (ClsSlice data, GCancellable *cancellable)
{
  return new_input ((ClsInput){ .descriptor = -1, .data = data, .cancellable = cancellable });
}

ClsInput *
cls_input_new_inflated (ClsInput *source, GZlibCompressorFormat format)
{
  return new_input ((ClsInput){ .source = source,
                                .converter = G_CONVERTER (g_zlib_decompressor_new (format)),
                                .cancellable = source->cancellable });
}

ClsInput *
cls_input_new_decoded (ClsInput *source, const char *charset)
{
  ClsInput *self = new_input ((ClsInput){ .source = source, .cancellable = source->cancellable });

  self->converter = (GConverter *) g_charset_converter_new ("UTF-8", charset, &self->error);
  return self;
}

void
cls_input_free (ClsInput *self)
{
  g_clear_object (&self->converter);
  g_clear_error (&self->error);
  g_free (self->buffer);
  g_free (self);
}

gboolean
cls_input_check (const ClsInput *self, GError **error)
{
  if (self->source != NULL && !cls_input_check (self->source, error))
    return FALSE;
  if (self->error == NULL)
    return TRUE;

  g_clear_error (error);
  g_propagate_error (error, g_error_copy (self->error));
  return FALSE;
}

static gsize
convert (ClsInput *self, char *into, gsize room)
{
  gsize n_read = 0, n_written = 0;

  while (n_written == 0)
    {
      ClsSlice packed = cls_input_peek (self->source, CHUNK);
      gboolean is_charset = G_IS_CHARSET_CONVERTER (self->converter);
      GConverterResult result;

      if (cls_slice_is_empty (packed) && (self->drained || is_charset))
        return 0;

      /* A gzip file may hold several members, one after another. */
      if (self->drained)
        g_converter_reset (self->converter);

      result = g_converter_convert (self->converter, packed.start, MIN (cls_slice_get_length (packed), CHUNK),
                                    into, room, G_CONVERTER_NO_FLAGS, &n_read, &n_written, NULL);
      if (result == G_CONVERTER_ERROR || (result == G_CONVERTER_CONVERTED && n_read + n_written == 0))
        {
          cls_fail (&self->error, CLS_ERROR_INVALID, "the %s is damaged or cut short",
                    is_charset ? "Unicode text" : "compressed data");
          return 0;
        }
      self->drained = result == G_CONVERTER_FINISHED;
      cls_input_skip (self->source, n_read);
    }
  return n_written;
}

/* Returns how many bytes came, which is 0 only at the end. */
static gsize
produce (ClsInput *self, char *into, gsize room)
{
  gssize count;

  if (self->source != NULL)
    return convert (self, into, room);

  if (self->descriptor < 0)
    {
      room = MIN (room, cls_slice_get_length (self->data));
      memcpy (into, self->data.start, room);
      self->data.start += room;
      return room;
    }

  count = TEMP_FAILURE_RETRY (read (self->descriptor, into, room));
  if (count < 0)
    cls_fail (&self->error, CLS_ERROR_INVALID, "%s", g_strerror (errno));
  return (gsize) MAX (count, 0);
}

static gboolean
make_room (ClsInput *self)
{
  gsize spent = self->marked ? self->mark : self->start;

  if (self->capacity - self->end >= CHUNK)
    return TRUE;

  if (spent > 0)
    memmove (self->buffer, self->buffer + spent, self->end - spent + 1);
  self->mark = 0;
  self->start -= spent;
  self->end -= spent;

  /* Keeping half of the buffer free bounds the moving by the reading. */
  if (self->capacity >= 2 * self->end + CHUNK)
    return TRUE;
  if (!cls_reallocate ((gpointer *) &self->buffer, 2 * self->end + CHUNK + 1, 1, &self->error))
    return FALSE;
  self->capacity = 2 * self->end + CHUNK;
  return TRUE;
}

static gboolean
fill (ClsInput *self)
{
  gsize count;

  if (self->ended || self->error != NULL
      || g_cancellable_set_error_if_cancelled (self->cancellable, &self->error) || !make_room (self))
    return FALSE;

  count = produce (self, self->buffer + self->end, CHUNK);
  self->end += count;
  self->total += count;
  self->buffer[self->end] = '\0';
  self->ended = count == 0;
  if (self->total > CLS_MAX_MATRIX_FILE_BYTES)
    return cls_fail (&self->error, CLS_ERROR_LIMIT, "the data is larger than the limit of %d GiB",
                     (int) (CLS_MAX_MATRIX_FILE_BYTES >> 30));
  return count > 0;
}

ClsSlice
cls_input_peek (ClsInput *self, gsize wanted)
{
  while (self->end - self->start < wanted && fill (self))
    ;
  return (ClsSlice){ self->buffer + self->start, self->buffer + self->end };
}

void
cls_input_skip (ClsInput *self, gsize count)
{
  self->start += count;
}

gboolean
cls_input_read_line (ClsInput *self, ClsSlice *line)
{
  gsize length = 0;
  const char *end;

  /* Looking ahead keeps what it reads, so it gives up on endless comments. */
  if (self->marked && self->start - self->mark > CLS_MAX_LINE_BYTES)
    return FALSE;

  /* The byte after the line's end must be there too, to tell \r\n from \r. */
  do
    length += strcspn (self->buffer + self->start + length, "\r\n" ESCAPE);
  while (self->start + length + 1 >= self->end && length <= CLS_MAX_LINE_BYTES && fill (self));

  *line = (ClsSlice){ self->buffer + self->start, self->buffer + self->start + length };
  end = self->buffer + self->end;
  if (self->error != NULL || line->start == end)
    return FALSE;
  if (length > CLS_MAX_LINE_BYTES)
    return cls_fail (&self->error, CLS_ERROR_LIMIT, "line %zu is longer than the limit of %zu MiB",
                     self->line + 1, CLS_MAX_LINE_BYTES >> 20);
  if (line->end < end && *line->end == '\0')
    return cls_fail (&self->error, CLS_ERROR_INVALID, "line %zu holds binary data, not text", self->line + 1);

  /* They would make a title of a first row, or of a format's banner. */
  if (line->end < end && *line->end == *ESCAPE)
    return cls_fail (&self->error, CLS_ERROR_INVALID,
                     "line %zu holds a terminal's colour codes; save the text without them", self->line + 1);

  self->start += length + (line->end == end ? 0 : line->end[0] == '\r' && line->end[1] == '\n' ? 2 : 1);
  self->line++;

  /* Files that were joined have byte order marks inside, and DOS ended a file with Ctrl+Z. */
  if (cls_slice_has_prefix (*line, "\xef\xbb\xbf"))
    line->start += 3;
  if (line->end == end && !cls_slice_is_empty (*line) && line->end[-1] == '\x1a')
    line->end--;
  return TRUE;
}

gsize
cls_input_get_line (const ClsInput *self)
{
  return self->line;
}

void
cls_input_mark (ClsInput *self)
{
  self->marked = TRUE;
  self->mark = self->start;
  self->marked_line = self->line;
}

void
cls_input_rewind (ClsInput *self)
{
  self->marked = FALSE;
  self->start = self->mark;
  self->line = self->marked_line;
}

gboolean
cls_input_has_sample (const ClsInput *self, gsize n_rows)
{
  return n_rows >= 2000 || (n_rows >= 12 && self->start - self->mark >= 1 << 20);
}
