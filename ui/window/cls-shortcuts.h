/* The window's keys, in one table that both binds them and lists them. */
#pragma once

#include <gtk/gtk.h>

void cls_shortcuts_install (GtkApplication *application);
void cls_shortcuts_show (GtkWindow *parent);
