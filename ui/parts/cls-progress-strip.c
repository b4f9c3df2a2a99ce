#include "cls-progress-strip.h"

#include "cls-widgets.h"

#include <glib/gi18n.h>

struct _ClsProgressStrip
{
  GtkBox parent;
  GPtrArray *jobs;
  GtkLabel *label;
  GtkProgressBar *bar;
};

G_DEFINE_FINAL_TYPE (ClsProgressStrip, cls_progress_strip, GTK_TYPE_BOX)

static void
update (ClsProgressStrip *self)
{
  g_autofree char *text = NULL;
  double fraction = -1;

  for (guint i = 0; i < self->jobs->len && text == NULL; i++)
    if (cls_job_is_busy (g_ptr_array_index (self->jobs, i)))
      text = cls_job_dup_progress (g_ptr_array_index (self->jobs, i), &fraction);

  gtk_widget_set_visible (GTK_WIDGET (self), text != NULL);
  cls_label_show (self->label, text);
  if (text != NULL && fraction <= 0)
    gtk_progress_bar_pulse (self->bar);
  else
    gtk_progress_bar_set_fraction (self->bar, CLAMP (fraction, 0, 1));
}

void
cls_progress_strip_watch (ClsProgressStrip *self, ClsJob *job)
{
  g_ptr_array_add (self->jobs, g_object_ref (job));
  g_signal_connect_object (job, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
}

static void
cls_progress_strip_finalize (GObject *object)
{
  g_ptr_array_unref (CLS_PROGRESS_STRIP (object)->jobs);
  G_OBJECT_CLASS (cls_progress_strip_parent_class)->finalize (object);
}

static void
cls_progress_strip_class_init (ClsProgressStripClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cls_progress_strip_finalize;
}

static void
cls_progress_strip_init (ClsProgressStrip *self)
{
  self->jobs = g_ptr_array_new_with_free_func (g_object_unref);
  self->label = GTK_LABEL (cls_line_label_new (NULL, "dim-label"));
  self->bar = g_object_new (GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_label_set_max_width_chars (self->label, 50);
  cls_widget_set_accessible_label (self->bar, _ ("Progress"));
  gtk_box_set_spacing (GTK_BOX (self), 9);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->label));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->bar));
}
