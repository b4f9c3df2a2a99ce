#include "cls-header.h"

#include "cls-operation-bar.h"
#include "cls-preferences.h"
#include "cls-widgets.h"

#include <glib/gi18n.h>

struct _ClsHeader
{
  AdwBin parent;
  GMenu *recent_menu, *operation_menu;
  AdwSplitButton *open_button;
  ClsOperationBar *operation_bar;
  AdwWindowTitle *title;
  ClsDeviceChooser *device_chooser;
  GtkStack *run_stack;
};

G_DEFINE_FINAL_TYPE (ClsHeader, cls_header, ADW_TYPE_BIN)

static void
list_recent_files (ClsHeader *self)
{
  g_auto (GStrv) paths = cls_preferences_dup_recent ();

  g_menu_remove_all (self->recent_menu);
  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *folder = g_path_get_dirname (paths[i]);
      g_autofree char *folder_name = g_filename_display_basename (folder);
      g_autofree char *name = g_filename_display_basename (paths[i]);
      g_autofree char *label = g_strdup_printf ("%s/%s", folder_name, name);

      cls_menu_append (self->recent_menu, label, "win.open-path", g_variant_new_string (paths[i]));
    }
}

static void
update_title (ClsHeader *self, G_GNUC_UNUSED ClsChange change, ClsDocument *document)
{
  const ClsRevision *revision = cls_document_get_revision (document);
  const ClsProvenance *provenance = cls_document_get_provenance (document);
  g_autofree char *name = cls_document_dup_title (document);
  g_autofree char *title = g_strconcat (cls_document_is_modified (document) ? "• " : "", name, NULL);
  g_autofree char *folder = provenance->path != NULL ? g_path_get_dirname (provenance->path) : NULL;
  g_autofree char *subtitle = folder != NULL ? g_filename_display_name (folder) : NULL;

  adw_window_title_set_title (self->title, title);
  adw_window_title_set_subtitle (self->title, provenance->lesson != NULL ? _ ("Lesson") : subtitle);
  gtk_widget_set_visible (GTK_WIDGET (self->title), !revision->is_builtin);
  gtk_widget_set_visible (GTK_WIDGET (self->operation_bar), revision->is_builtin);
}

static void
update_run_button (ClsHeader *self, ClsRunner *runner)
{
  gtk_stack_set_visible_child_name (self->run_stack, cls_runner_is_running (runner) ? "cancel" : "run");
}

void
cls_header_attach (ClsHeader *self, ClsRunner *runner)
{
  ClsDocument *document = cls_runner_get_document (runner);

  cls_operation_bar_attach (self->operation_bar, document);
  g_signal_connect_object (document, "changed", G_CALLBACK (update_title), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runner, "changed", G_CALLBACK (update_run_button), self, G_CONNECT_SWAPPED);
  update_title (self, CLS_CHANGE_OPENED, document);
}

ClsDeviceChooser *
cls_header_get_device_chooser (ClsHeader *self)
{
  return self->device_chooser;
}

static void
cls_header_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), CLS_TYPE_HEADER);
  G_OBJECT_CLASS (cls_header_parent_class)->dispose (object);
}

static void
cls_header_class_init (ClsHeaderClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = cls_header_dispose;
  g_type_ensure (CLS_TYPE_OPERATION_BAR);
  g_type_ensure (CLS_TYPE_DEVICE_CHOOSER);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/clscope/Clscope/window/cls-header.ui");
  gtk_widget_class_bind_template_child (widget_class, ClsHeader, recent_menu);
  gtk_widget_class_bind_template_child (widget_class, ClsHeader, operation_menu);
  gtk_widget_class_bind_template_child (widget_class, ClsHeader, open_button);
  gtk_widget_class_bind_template_child (widget_class, ClsHeader, operation_bar);
  gtk_widget_class_bind_template_child (widget_class, ClsHeader, title);
  gtk_widget_class_bind_template_child (widget_class, ClsHeader, device_chooser);
  gtk_widget_class_bind_template_child (widget_class, ClsHeader, run_stack);
}

static void
cls_header_init (ClsHeader *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (adw_split_button_get_popover (self->open_button), "show",
                           G_CALLBACK (list_recent_files), self, G_CONNECT_SWAPPED);
  for (int kind = 0; kind < CLS_N_OPERATIONS; kind++)
    cls_menu_append (self->operation_menu, _ (cls_operation_get (kind)->title), "win.new-operation",
                     g_variant_new_int32 (kind));
}
