/* A list of the footprint's accesses, however many: those that can be stepped through, or a cell's history.
 *
 * Choosing a row of the first steps to it. Activating a row of the second selects its work-item. */
#pragma once

#include "cls-view.h"

#define CLS_TYPE_ACCESS_LIST (cls_access_list_get_type ())
G_DECLARE_FINAL_TYPE (ClsAccessList, cls_access_list, CLS, ACCESS_LIST, ClsView)

void cls_access_list_show_history (ClsAccessList *self);
