/* Chooses a built-in operation, its variant and its element type. */
#pragma once

#include "document/cls-document.h"

#include <gtk/gtk.h>

#define CLS_TYPE_OPERATION_BAR (cls_operation_bar_get_type ())
G_DECLARE_FINAL_TYPE (ClsOperationBar, cls_operation_bar, CLS, OPERATION_BAR, GtkBox)

void cls_operation_bar_attach (ClsOperationBar *self, ClsDocument *document);

/* For any drop-downs of operations and of an operation's types. */
void cls_offer_operations (GtkDropDown *drop_down, ClsOperationKind selected);
void cls_offer_types (GtkDropDown *drop_down, ClsOperationKind operation, ClsType selected);
ClsType cls_get_offered_type (GtkDropDown *drop_down);
