#include "cls-operation-choice.h"

#include "cls-widgets.h"

#include <glib/gi18n.h>

void
cls_offer_operations (GtkDropDown *drop_down, ClsOperationKind selected)
{
  g_autoptr (GStrvBuilder) titles = g_strv_builder_new ();

  for (ClsOperationKind kind = 0; kind < CLS_N_OPERATIONS; kind++)
    g_strv_builder_add (titles, _ (cls_operation_get (kind)->title));
  cls_drop_down_offer (drop_down, titles, selected);
}

void
cls_offer_types (GtkDropDown *drop_down, ClsOperationKind operation, ClsType selected)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  guint n_offered = 0, position = 0;

  for (ClsType type = 0; type < CLS_N_TYPES; type++)
    if (cls_operation_takes_type (cls_operation_get (operation), type))
      {
        g_strv_builder_add (names, cls_type_get_name (type));
        position = type == selected ? n_offered : position;
        n_offered++;
      }
  cls_drop_down_offer (drop_down, names, position);
}

ClsType
cls_get_offered_type (GtkDropDown *drop_down)
{
  GtkStringObject *item = gtk_drop_down_get_selected_item (drop_down);
  ClsType type = CLS_TYPE_FLOAT;

  if (item != NULL)
    cls_type_from_name (gtk_string_object_get_string (item), &type);
  return type;
}
