/* Reads a fitted formula against its buffer's layout: which terms choose the row, what row length the
 * kernel takes the buffer to have, and how to say so. A "line" is a row, or in column order a column. */
#include "cls-formula-private.h"

#include <math.h>

typedef struct
{
  gint64 count, length; /* the lines that hold data, and their cells */
  gint64 step;
} Lines;

static const ClsTerm *
get_term (const ClsFormula *self, guint index)
{
  return &g_array_index (self->terms, ClsTerm, index);
}

static Lines
measure_lines (const ClsLayout *layout)
{
  if (layout->order == CLS_ORDER_ROW)
    return (Lines){ layout->rows, layout->columns, layout->stored_columns };
  return (Lines){ layout->columns, layout->rows, layout->stored_rows };
}

/* Whether the launch knows @value as a size, so that a step of that length can be meant as a stride. */
static gboolean
is_known_size (const ClsSubject *subject, gint64 value)
{
  CLS_FOR_EACH (ClsSize, size, subject->sizes)
    if (size->value == value)
      return TRUE;
  for (guint i = 0; i < subject->launch->arguments->len; i++)
    {
      const ClsBuffer *buffer = cls_subject_get_buffer (subject, i);

      if (buffer != NULL
          && ((gint64) buffer->layout.rows == value || (gint64) buffer->layout.columns == value))
        return TRUE;
    }
  for (guint d = 0; d < subject->launch->global.dimensions; d++)
    if ((gint64) subject->launch->global.size[d] == value)
      return TRUE;
  return FALSE;
}

/* How many cells the terms from @first on sweep over, for one value of those before. */
static gint64
measure_sweep (const ClsFormula *self, guint first)
{
  gint64 sweep = self->width;

  for (guint i = first; i < self->terms->len; i++)
    sweep += ABS (get_term (self, i)->coefficient) * (get_term (self, i)->max - get_term (self, i)->min);
  return sweep;
}

/* The step by which the formula moves from line to line, or 0 where it shows none. */
static gint64
find_stride (const ClsFormula *self, const ClsSubject *subject, Lines lines)
{
  gboolean is_packed = lines.step == lines.length;
  gboolean covers_all = self->min_index == 0 && self->max_index == lines.count * lines.length - 1;
  gint64 stride = 0;

  for (guint i = 0; i < self->terms->len; i++)
    if (ABS (get_term (self, i)->coefficient) == lines.step)
      return lines.step;

  /* Of several long steps, the shortest that clears the terms below it: the others move whole blocks. */
  for (guint i = 0; i < self->terms->len; i++)
    {
      gint64 step = ABS (get_term (self, i)->coefficient), sweep = measure_sweep (self, i + 1);

      if (step % lines.step == 0 && sweep > lines.length)
        return lines.step;
      if (step % lines.step == 0 && self->max_index < lines.count * lines.step)
        stride = lines.step;
      else if (step > self->width && is_known_size (subject, step)
               && (stride == 0 ? sweep > 1
                               : sweep >= lines.length || (sweep == lines.count && step == sweep)))
        stride = step;
    }

  /* Packed data may be walked in pieces of any length. */
  if (is_packed && covers_all && stride != lines.step && stride != lines.count)
    return 0;
  for (guint i = 0; stride == 0 && !is_packed && i + 1 < self->terms->len; i++)
    if (measure_sweep (self, i + 1) == lines.length)
      stride = ABS (get_term (self, i)->coefficient);
  if (stride == 0 && !is_packed && self->max_index >= lines.length
      && self->max_index < lines.count * lines.length)
    return lines.length;
  return stride;
}

static void
measure_axis (const ClsFormula *self, ClsAxis *axis, const GArray *points)
{
  axis->min = G_MAXINT64;
  axis->max = G_MININT64;
  for (guint i = 0; i < points->len; i++)
    {
      gint64 place = 0;

      for (guint t = 0; t < self->terms->len; t++)
        if (axis->terms & 1u << t)
          place +=
              get_term (self, t)->coefficient / axis->step * g_array_index (points, ClsPoint, i).variables[t];
      axis->min = MIN (axis->min, place);
      axis->max = MAX (axis->max, place + (axis->step == 1 ? self->width - 1 : 0));
    }
}

static void
find_axes (ClsFormula *self, Lines lines, const GArray *points)
{
  ClsAxis *minor = &self->axes[0], *major = &self->axes[1];

  *minor = (ClsAxis){ .step = 1, .extent = lines.length };
  *major = (ClsAxis){ .step = lines.step, .extent = lines.count };
  for (guint t = 0; t < self->terms->len; t++)
    (self->stride != 0 && get_term (self, t)->coefficient % lines.step == 0 ? major : minor)->terms |= 1u
                                                                                                       << t;
  measure_axis (self, minor, points);
  measure_axis (self, major, points);

  self->n_axes = self->stride != 0 ? 2 : 1;
  if (self->n_axes == 1)
    minor->extent = (lines.count - 1) * lines.step + lines.length;
  else
    major->constant = floor ((double) (self->constant + minor->min) / lines.step + 0.49);
  minor->constant = self->constant - major->constant * lines.step;
  for (guint i = 0; i < self->n_axes; i++)
    {
      self->axes[i].min += self->axes[i].constant;
      self->axes[i].max += self->axes[i].constant;
    }
}

static void
append_term (GString *text, gint64 coefficient, const char *name, gboolean is_code)
{
  const char *minus = is_code ? "-" : "−";

  if (text->len > 0)
    g_string_append_printf (text, " %s ", coefficient < 0 ? minus : "+");
  else if (coefficient < 0)
    g_string_append (text, minus);
  if (name == NULL || ABS (coefficient) != 1)
    g_string_append_printf (text, "%" G_GINT64_FORMAT "%s", ABS (coefficient),
                            name == NULL ? ""
                            : is_code    ? " * "
                                         : "·");
  if (name != NULL)
    g_string_append (text, name);
}

static char *
dup_sum (const ClsFormula *self, const ClsAxis *axis, gboolean is_code)
{
  GString *text = g_string_new (NULL);

  for (guint t = 0; t < self->terms->len; t++)
    if (axis->terms & 1u << t)
      append_term (text, get_term (self, t)->coefficient / axis->step, get_term (self, t)->name, is_code);
  if (axis->constant != 0 || text->len == 0)
    append_term (text, axis->constant, NULL, is_code);
  return g_string_free (text, FALSE);
}

static ClsMessage *
describe (const ClsFormula *self, const ClsLayout *layout, Lines lines)
{
  ClsMessage *access =
      cls_message_new (self->is_write ? N_ ("%s is written") : N_ ("%s is read"), self->buffer_name);
  ClsMessage *length;

  if (!self->is_affine)
    return cls_message_new (N_ ("%p at indexes from %jd to %jd; no sum of ids and loop counters gives them."),
                            access, self->min_index, self->max_index);
  if (!self->disagrees)
    return cls_message_new (N_ ("%p at %s."), access, self->text);
  length = cls_message_new (layout->order == CLS_ORDER_ROW ? N_ ("its rows are %jd long")
                                                           : N_ ("its columns are %jd long"),
                            lines.step);
  if (lines.step == lines.length)
    return cls_message_new (N_ ("%p at %s, but %p."), access, self->text, length);
  return cls_message_new (N_ ("%p at %s, but %p: %jd cells of data, then padding."), access, self->text,
                          length, lines.length);
}

void
cls_formula_interpret (ClsFormula *self, const ClsSubject *subject, const GArray *points)
{
  ClsLayout layout;
  ClsType type;
  Lines lines;

  cls_run_describe_object (subject->run, subject->index, self->object, &type, &layout);
  lines = measure_lines (&layout);
  if (lines.count > 1 && lines.step > 1)
    self->needs = g_strdup_printf ("%" G_GINT64_FORMAT "·%s", lines.step,
                                   layout.order == CLS_ORDER_ROW ? "row + column" : "column + row");

  if (self->is_affine)
    {
      self->text =
          dup_sum (self, &(ClsAxis){ .step = 1, .terms = G_MAXUINT, .constant = self->constant }, FALSE);
      self->stride = self->needs != NULL ? find_stride (self, subject, lines) : 0;
      self->disagrees = self->stride != 0 && (gint64) self->stride != lines.step;
      if (!self->disagrees)
        find_axes (self, lines, points);
    }
  self->sentence = describe (self, &layout, lines);
}

char *
cls_formula_dup_axis_code (const ClsFormula *self, const ClsAxis *axis)
{
  for (guint t = 0; t < self->terms->len; t++)
    if (axis->terms & 1u << t && get_term (self, t)->kind == CLS_TERM_TURN)
      return NULL;
  return dup_sum (self, axis, TRUE);
}

const ClsAxis *
cls_formula_find_axis (const ClsFormula *self, guint term)
{
  for (guint i = 0; i < self->n_axes; i++)
    if (self->axes[i].terms & 1u << term)
      return &self->axes[i];
  return NULL;
}
