/* What the window remembers from one start to the next, in a key file. */
#pragma once

#include <glib.h>

/* The folder of that file, and of drafts. */
char *cls_preferences_dup_folder (void);

/* Each call reads or replaces the file, so that several windows and processes can share it. */
int cls_preferences_get_int (const char *key, int fallback);
void cls_preferences_set_int (const char *key, int value);
char *cls_preferences_dup_string (const char *key); /* or NULL */
void cls_preferences_set_string (const char *key, const char *value);

/* The recent files that still exist, the latest first. */
GStrv cls_preferences_dup_recent (void);
void cls_preferences_add_recent (const char *path);
