/* The application's window: its pages, and the controllers that give it its actions. */
#pragma once

#include "document/cls-runner.h"

#include <adwaita.h>

#define CLS_TYPE_WINDOW (cls_window_get_type ())
G_DECLARE_FINAL_TYPE (ClsWindow, cls_window, CLS, WINDOW, AdwApplicationWindow)

/* @device is an index or part of a name, or NULL. @paths, which ends with NULL, is opened in it;
 * where that is empty, work that a crash left behind is, or else a worked example. */
ClsWindow *cls_window_new (GtkApplication *application, const char *device, const char *const *paths);

ClsRunner *cls_window_get_runner (ClsWindow *self);
