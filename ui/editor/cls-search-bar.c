#include "cls-search-bar.h"

#include <glib/gi18n.h>

struct _ClsSearchBar
{
  AdwBin parent;
  GtkTextView *view;
  GtkSourceSearchContext *context;
  GtkEditable *entry, *replacement;
  GtkLabel *count;
  GtkWidget *replace_box;
};

G_DEFINE_FINAL_TYPE (ClsSearchBar, cls_search_bar, ADW_TYPE_BIN)

static void
update_count (ClsSearchBar *self)
{
  int total = gtk_source_search_context_get_occurrences_count (self->context);
  g_autofree char *text = NULL;
  GtkTextIter start, end;

  gtk_text_buffer_get_selection_bounds (gtk_text_view_get_buffer (self->view), &start, &end);
  if (total >= 0 && gtk_editable_get_text (self->entry)[0] != '\0')
    text = g_strdup_printf (
        _ ("%d of %d"),
        MAX (gtk_source_search_context_get_occurrence_position (self->context, &start, &end), 0), total);
  gtk_label_set_text (self->count, text != NULL ? text : "");
}

static void
move (ClsSearchBar *self, gboolean forwards, gboolean past_selection)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->view);
  GtkTextIter first, last, start, end;

  gtk_text_buffer_get_selection_bounds (buffer, &first, &last);
  if (forwards ? gtk_source_search_context_forward (self->context, past_selection ? &last : &first, &start,
                                                    &end, NULL)
               : gtk_source_search_context_backward (self->context, &first, &start, &end, NULL))
    {
      gtk_text_buffer_select_range (buffer, &start, &end);
      gtk_text_view_scroll_to_mark (self->view, gtk_text_buffer_get_insert (buffer), 0.2, FALSE, 0, 0);
    }
  update_count (self);
}

static void
find_next (ClsSearchBar *self)
{
  move (self, TRUE, TRUE);
}

static void
find_previous (ClsSearchBar *self)
{
  move (self, FALSE, TRUE);
}

static void
on_text_changed (ClsSearchBar *self)
{
  gtk_source_search_settings_set_search_text (gtk_source_search_context_get_settings (self->context),
                                              gtk_editable_get_text (self->entry));
  move (self, TRUE, FALSE);
}

static void
replace (ClsSearchBar *self)
{
  GtkTextIter start, end;

  if (gtk_text_buffer_get_selection_bounds (gtk_text_view_get_buffer (self->view), &start, &end))
    gtk_source_search_context_replace (self->context, &start, &end, gtk_editable_get_text (self->replacement),
                                       -1, NULL);
  find_next (self);
}

static void
replace_all (ClsSearchBar *self)
{
  gtk_source_search_context_replace_all (self->context, gtk_editable_get_text (self->replacement), -1, NULL);
}

static void
close_bar (ClsSearchBar *self)
{
  gtk_source_search_context_set_highlight (self->context, FALSE);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  gtk_widget_hide (GTK_WIDGET (self));
}

static gboolean
on_escape (GtkWidget *widget, G_GNUC_UNUSED GVariant *arguments, G_GNUC_UNUSED gpointer user_data)
{
  close_bar (CLS_SEARCH_BAR (widget));
  return GDK_EVENT_STOP;
}

void
cls_search_bar_open (ClsSearchBar *self)
{
  GtkTextIter start, end;

  if (gtk_text_buffer_get_selection_bounds (gtk_text_view_get_buffer (self->view), &start, &end)
      && gtk_text_iter_get_line (&start) == gtk_text_iter_get_line (&end))
    {
      g_autofree char *selected = gtk_text_iter_get_text (&start, &end);

      gtk_editable_set_text (self->entry, selected);
    }
  gtk_source_search_context_set_highlight (self->context, TRUE);
  gtk_widget_show (GTK_WIDGET (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}

void
cls_search_bar_attach (ClsSearchBar *self, GtkSourceView *view)
{
  g_autoptr (GtkSourceSearchSettings) settings =
      g_object_new (GTK_SOURCE_TYPE_SEARCH_SETTINGS, "case-sensitive", TRUE, "wrap-around", TRUE, NULL);

  self->view = GTK_TEXT_VIEW (view);
  self->context =
      gtk_source_search_context_new (GTK_SOURCE_BUFFER (gtk_text_view_get_buffer (self->view)), settings);
  g_signal_connect_object (self->context, "notify::occurrences-count", G_CALLBACK (update_count), self,
                           G_CONNECT_SWAPPED);
  g_object_bind_property (view, "editable", self->replace_box, "visible", G_BINDING_SYNC_CREATE);
}

static void
cls_search_bar_dispose (GObject *object)
{
  g_clear_object (&CLS_SEARCH_BAR (object)->context);
  gtk_widget_dispose_template (GTK_WIDGET (object), CLS_TYPE_SEARCH_BAR);
  G_OBJECT_CLASS (cls_search_bar_parent_class)->dispose (object);
}

static void
cls_search_bar_class_init (ClsSearchBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = cls_search_bar_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/org/clscope/Clscope/editor/cls-search-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, ClsSearchBar, entry);
  gtk_widget_class_bind_template_child (widget_class, ClsSearchBar, replacement);
  gtk_widget_class_bind_template_child (widget_class, ClsSearchBar, count);
  gtk_widget_class_bind_template_child (widget_class, ClsSearchBar, replace_box);
  gtk_widget_class_bind_template_callback (widget_class, on_text_changed);
  gtk_widget_class_bind_template_callback (widget_class, find_next);
  gtk_widget_class_bind_template_callback (widget_class, find_previous);
  gtk_widget_class_bind_template_callback (widget_class, replace);
  gtk_widget_class_bind_template_callback (widget_class, replace_all);
  gtk_widget_class_bind_template_callback (widget_class, close_bar);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, on_escape, NULL);
}

static void
cls_search_bar_init (ClsSearchBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
