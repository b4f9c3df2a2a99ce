#include "cls-fields.h"

#include "cls-reader.h"

#define LONGEST_GROUPED_NUMBER 64

static inline void
skip_padding (ClsSlice *text, char separator)
{
  gsize length;

  while ((length = cls_slice_measure_blank (*text)) > 0 && !(separator == '\t' && *text->start == '\t'))
    text->start += length;
}

/* A % or ! needs words after it, since "12 %" is no comment. */
static gboolean
starts_comment (ClsSlice text)
{
  if (cls_slice_is_empty (text) || strchr ("#%!/", *text.start) == NULL || !cls_line_is_comment (text))
    return FALSE;
  return *text.start == '#' || *text.start == '/' || cls_slice_match (text, ".+?\\s*[A-Za-z]", NULL, 0);
}

/* The length of the group mark that @text starts with, or 0. */
static gsize
measure_group_mark (ClsSlice text, const ClsTableDialect *dialect, gboolean has_point)
{
  static const char *const marks[] = { "'", "’", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89" };

  /* Without a fraction, "1 234" is as likely two numbers. */
  if (*text.start == ' ')
    return has_point && dialect->point == ',';
  if (*text.start == (dialect->point == '.' ? ',' : '.'))
    return dialect->grouped;
  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (cls_slice_has_prefix (text, marks[i]))
      return strlen (marks[i]);
  return 0;
}

/* "1,234,567.5": up to three digits, and then groups of exactly three. */
static gboolean
parse_grouped (const ClsTableDialect *dialect, ClsField *field)
{
  gsize size = cls_slice_get_length (field->text), length = 0, run = 0, n_groups = 0;
  gboolean has_point = memchr (field->text.start, dialect->point, size) != NULL, by_other_mark = FALSE;
  ClsSlice rest = field->text;
  char plain[LONGEST_GROUPED_NUMBER];

  if (size > sizeof plain)
    return FALSE;

  while (!cls_slice_is_empty (rest) && *rest.start != dialect->point)
    {
      gsize mark = measure_group_mark (rest, dialect, has_point);

      gboolean is_first_group = run >= 1 && run <= 3 && *(rest.start - run) != '0';
      gboolean may_end_group = n_groups == 0 ? is_first_group : run == 3;

      if (mark > 0 && !may_end_group)
        return FALSE;
      if (mark > 0)
        n_groups++;
      by_other_mark |= mark > 0 && (*rest.start == ',' || *rest.start == '.');
      run = g_ascii_isdigit (*rest.start) ? run + 1 : 0;
      if (mark == 0)
        plain[length++] = *rest.start;
      rest.start += MAX (mark, 1);
    }
  if (n_groups == 0 || run != 3)
    return FALSE;

  memcpy (plain + length, rest.start, cls_slice_get_length (rest));
  length += cls_slice_get_length (rest);
  field->grouped = by_other_mark;
  return cls_numeral_scan ((ClsSlice){ plain, plain + length }, dialect->point, &field->numeral)
         == plain + length;
}

static void
classify (const ClsTableDialect *dialect, ClsField *field)
{
  field->text = cls_slice_trim (field->text);
  if (cls_slice_is_empty (field->text))
    field->kind = CLS_FIELD_EMPTY;
  else if (cls_numeral_scan (field->text, dialect->point, &field->numeral) == field->text.end
           || parse_grouped (dialect, field))
    field->kind = CLS_FIELD_NUMBER;
  else
    field->kind = CLS_FIELD_TEXT;
}

/* Moves past the field that ends at @end, if one can end there. */
static inline gboolean
end_field (ClsFields *self, const char *end)
{
  char separator = self->dialect->separator;
  ClsSlice after = { end, self->rest.end };

  if (after.start == after.end || *after.start != separator)
    skip_padding (&after, separator);

  if (after.start < after.end && *after.start == separator)
    after.start++;
  else if (cls_slice_is_empty (after) || ((after.start > end || *end == '#') && starts_comment (after)))
    self->ended = TRUE;
  else if (separator != ' ' || after.start == end)
    return FALSE;

  self->rest = after;
  return TRUE;
}

/* Fortran's fixed widths leave no blank before a minus sign: 1.50-2.25. */
static gboolean
touches_next (const ClsFields *self, ClsSlice number)
{
  return self->dialect->separator == ' ' && *number.end == '-'
         && cls_slice_match (number, "[-+]?\\d*\\.", NULL, 0)
         && cls_slice_match ((ClsSlice){ number.end, self->rest.end }, "-\\d*\\.\\d", NULL, 0);
}

static inline gboolean
take_plain_number (ClsFields *self, ClsField *field)
{
  field->text.end = cls_numeral_scan (
      self->rest, self->dialect->separator == ',' ? '.' : self->dialect->point, &field->numeral);
  if (field->text.end == NULL)
    return FALSE;

  field->kind = CLS_FIELD_NUMBER;
  if (end_field (self, field->text.end))
    return TRUE;
  if (!touches_next (self, field->text))
    return FALSE;
  self->rest.start = field->text.end;
  return TRUE;
}

static gboolean
take_quoted (ClsFields *self, ClsField *field)
{
  const char *open = self->rest.start;

  if (cls_slice_is_empty (self->rest) || (*open != '"' && *open != '\''))
    return FALSE;

  /* A quote inside is doubled. */
  for (const char *at = open + 1; at < self->rest.end; at++)
    if (*at == *open && (at + 1 == self->rest.end || at[1] != *open))
      {
        field->text = (ClsSlice){ open + 1, at };
        field->quoted = end_field (self, at + 1);
        return field->quoted;
      }
    else if (*at == *open)
      at++;
  return FALSE;
}

static void
take_unquoted (ClsFields *self, ClsField *field)
{
  if (self->dialect->separator == ' ')
    cls_slice_take_word (&self->rest, &field->text);
  else
    {
      const char *separator =
          memchr (self->rest.start, self->dialect->separator, cls_slice_get_length (self->rest));

      field->text = (ClsSlice){ self->rest.start, separator != NULL ? separator : self->rest.end };
      end_field (self, field->text.end);
    }
}

gboolean
cls_fields_next (ClsFields *self, ClsField *field)
{
  skip_padding (&self->rest, self->dialect->separator);
  if (self->ended || (self->dialect->separator == ' ' && cls_slice_is_empty (self->rest)))
    return FALSE;
  if (self->dialect->width > 0 && self->n_given == self->dialect->width)
    return FALSE;
  self->n_given++;

  field->text.start = self->rest.start;
  field->quoted = field->grouped = FALSE;
  if (take_plain_number (self, field))
    return TRUE;

  /* A comment may follow the last separator: "1, 2, # note". A header's "# of runs" has more fields after it.
   */
  if (starts_comment (self->rest) && self->dialect->separator == ' ')
    return FALSE;
  if (starts_comment (self->rest) && cls_slice_match (self->rest, "(#|//) [^,;|\\t]*$", NULL, 0))
    self->rest.end = self->rest.start;

  if (!take_quoted (self, field))
    take_unquoted (self, field);
  classify (self->dialect, field);
  return TRUE;
}
