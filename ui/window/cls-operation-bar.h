/* Chooses a built-in operation, its variant and its element type. */
#pragma once

#include "cls-document.h"

#include <gtk/gtk.h>

#define CLS_TYPE_OPERATION_BAR (cls_operation_bar_get_type ())
G_DECLARE_FINAL_TYPE (ClsOperationBar, cls_operation_bar, CLS, OPERATION_BAR, GtkBox)

void cls_operation_bar_attach (ClsOperationBar *self, ClsDocument *document);
