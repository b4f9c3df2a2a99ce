/* The folder in which a worker's driver keeps what it has compiled. */
#pragma once

#include <gio/gio.h>

/* Makes the folder, points the driver that @launcher will start at it, and returns its path.
 *
 * A confined worker has a folder to itself. A kernel could leave code there, which no program with more
 * rights may ever load. */
char *cls_worker_cache_prepare (GSubprocessLauncher *launcher, gboolean is_confined, GError **error);
