#pragma once
#include <glib.h>
#include <stdio.h>
#include <string.h>
static inline gboolean
SP (const char *name, gboolean fires)
{
  const char *off = g_getenv ("SP_OFF");
  char key[64];
  if (!fires || off == NULL)
    return fires;
  snprintf (key, sizeof key, ",%s,", name);
  fprintf (stderr, "SP %s\n", name);
  return strstr (off, key) == NULL;
}
