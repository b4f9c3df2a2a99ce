/* The reader behind cls_recording_load(). */
#pragma once

#include "cls-recording.h"

/* Adds the log's events to @self. @distinct_builds lasts from log to log, so that processes share builds. */
gboolean cls_recording_read_log (ClsRecording *self, const char *path, GHashTable *distinct_builds,
                                 GError **error);
