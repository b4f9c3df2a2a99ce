#pragma once

#include <glib-object.h>

/* Declares a signal that returns nothing, with one argument or, for G_TYPE_NONE, none. */
static inline guint
cls_signal_new (gpointer klass, const char *name, GType argument)
{
  return g_signal_new (name, G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                       argument != G_TYPE_NONE, argument);
}
