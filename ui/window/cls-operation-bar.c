#include "cls-operation-bar.h"

#include "cls-operation-choice.h"
#include "cls-widgets.h"

#include <glib/gi18n.h>

struct _ClsOperationBar
{
  GtkBox parent;
  ClsDocument *document;
  gboolean is_updating;
  GtkDropDown *operations, *variants, *types;
};

G_DEFINE_FINAL_TYPE (ClsOperationBar, cls_operation_bar, GTK_TYPE_BOX)

static void
update (ClsOperationBar *self)
{
  const ClsRevision *revision = cls_document_get_revision (self->document);
  const ClsOperation *operation = cls_operation_get (revision->request.operation);
  g_autoptr (GStrvBuilder) titles = g_strv_builder_new ();

  if (!revision->is_builtin)
    return;
  for (guint i = 0; i < operation->n_variants; i++)
    g_strv_builder_add (titles, _ (operation->variants[i].title));

  self->is_updating = TRUE;
  cls_offer_operations (self->operations, operation->kind);
  cls_drop_down_offer (self->variants, titles, revision->request.variant - operation->variants);
  cls_offer_types (self->types, operation->kind, revision->request.type);
  self->is_updating = FALSE;
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->variants), _ (revision->request.variant->description));
}

static void
on_chosen (ClsOperationBar *self, G_GNUC_UNUSED GParamSpec *pspec, GtkDropDown *drop_down)
{
  guint selected = gtk_drop_down_get_selected (drop_down);
  g_autoptr (ClsRevision) revision = NULL;

  if (self->is_updating || selected == GTK_INVALID_LIST_POSITION)
    return;
  revision = cls_document_begin_edit (self->document);
  if (drop_down == self->operations)
    cls_revision_set_operation (revision, selected);
  else if (drop_down == self->variants)
    cls_revision_set_variant (revision, selected);
  else
    {
      cls_revision_set_type (revision, cls_get_offered_type (drop_down));
      revision->is_type_chosen = TRUE;
    }
  cls_document_edit (self->document, revision);
}

static GtkDropDown *
add_drop_down (ClsOperationBar *self, const char *label)
{
  GtkWidget *drop_down = gtk_drop_down_new (NULL, NULL);

  gtk_widget_set_tooltip_text (drop_down, label);
  cls_widget_set_accessible_label (drop_down, label);
  g_signal_connect_object (drop_down, "notify::selected", G_CALLBACK (on_chosen), self, G_CONNECT_SWAPPED);
  gtk_box_append (GTK_BOX (self), drop_down);
  return GTK_DROP_DOWN (drop_down);
}

void
cls_operation_bar_attach (ClsOperationBar *self, ClsDocument *document)
{
  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
}

static void
cls_operation_bar_dispose (GObject *object)
{
  CLS_OPERATION_BAR (object)->is_updating = TRUE;
  g_clear_object (&CLS_OPERATION_BAR (object)->document);
  G_OBJECT_CLASS (cls_operation_bar_parent_class)->dispose (object);
}

static void
cls_operation_bar_class_init (ClsOperationBarClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = cls_operation_bar_dispose;
}

static void
cls_operation_bar_init (ClsOperationBar *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "linked");
  self->operations = add_drop_down (self, _ ("Operation"));
  self->variants = add_drop_down (self, _ ("Variant"));
  self->types = add_drop_down (self, _ ("Element Type"));
}
