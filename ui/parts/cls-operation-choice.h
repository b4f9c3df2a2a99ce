/* Drop-downs of the built-in operations, and of the types that one takes. */
#pragma once

#include "cls-request.h"

#include <gtk/gtk.h>

void cls_offer_operations (GtkDropDown *drop_down, ClsOperationKind selected);
void cls_offer_types (GtkDropDown *drop_down, ClsOperationKind operation, ClsType selected);
ClsType cls_get_offered_type (GtkDropDown *drop_down);
