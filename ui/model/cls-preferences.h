/* What the window remembers from one start to the next. data/org.clscope.Clscope.gschema.xml lists the keys.
 */
#pragma once

#include <gio/gio.h>

/* The folder that holds the settings and the drafts. */
char *cls_preferences_dup_folder (void);

/* The settings as they are stored now. They are kept in a file, so they need no session bus. */
GSettings *cls_preferences_open (void);

/* The recent files that still exist, the latest first. */
GStrv cls_preferences_dup_recent (void);
void cls_preferences_add_recent (const char *path);
