#include "cls-marks.h"

ClsMarks *
cls_marks_new (void)
{
  ClsMarks *self = g_atomic_rc_box_new0 (ClsMarks);

  self->cells = g_array_new (FALSE, FALSE, sizeof (ClsMark));
  self->path = g_array_new (FALSE, FALSE, sizeof (ClsMark));
  return self;
}

void
cls_marks_add (ClsMarks *self, gint64 index, ClsTouch touch, guint turn)
{
  g_array_append_vals (self->cells, &(ClsMark){ index, turn, touch }, 1);
}

void
cls_marks_extend_path (ClsMarks *self, gint64 index, ClsTouch touch, guint turn)
{
  g_array_append_vals (self->path, &(ClsMark){ index, turn, touch }, 1);
}

static int
compare_marks (gconstpointer left, gconstpointer right)
{
  const ClsMark *a = left, *b = right;

  if (a->index != b->index)
    return a->index < b->index ? -1 : 1;
  if (a->touch != b->touch)
    return a->touch < b->touch ? -1 : 1;
  return (a->turn > b->turn) - (a->turn < b->turn);
}

ClsMarks *
cls_marks_seal (ClsMarks *self)
{
  ClsMark *marks = (ClsMark *) (gpointer) self->cells->data;
  guint n_kept = 0;

  g_array_sort (self->cells, compare_marks);
  for (guint i = 0; i < self->cells->len; i++)
    if (n_kept == 0 || marks[i].index != marks[n_kept - 1].index || marks[i].touch != marks[n_kept - 1].touch
        || (self->is_momentary && marks[i].turn != marks[n_kept - 1].turn))
      marks[n_kept++] = marks[i];
  g_array_set_size (self->cells, n_kept);
  return self;
}

ClsMarks *
cls_marks_ref (const ClsMarks *self)
{
  return g_atomic_rc_box_acquire ((ClsMarks *) self);
}

static void
clear_marks (gpointer data)
{
  ClsMarks *self = data;

  g_array_unref (self->cells);
  g_array_unref (self->path);
}

void
cls_marks_unref (ClsMarks *self)
{
  g_atomic_rc_box_release_full (self, clear_marks);
}

ClsTouch
cls_marks_get_touch (const ClsMarks *self, gint64 index, guint turn)
{
  ClsTouch touch = 0;
  const ClsMark *marks;
  guint low = 0;

  if (self == NULL)
    return 0;

  marks = (const ClsMark *) (gpointer) self->cells->data;
  for (guint high = self->cells->len; low < high;)
    {
      const guint middle = low + (high - low) / 2;

      if (marks[middle].index < index)
        low = middle + 1;
      else
        high = middle;
    }

  for (; low < self->cells->len && marks[low].index == index; low++)
    if (cls_marks_shows (self, &marks[low], turn))
      touch |= marks[low].touch;
  return touch;
}
