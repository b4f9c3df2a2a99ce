/* Reloads a document when another program changes its case, its sources or its matrices. A reload is a step
 * in the document's history, and runs nothing. */
#pragma once

#include "cls-runner.h"

typedef struct ClsWatch ClsWatch;

/* Called where a reload would replace unsaved edits. To go ahead, call cls_watch_accept(). */
typedef void (*ClsWatchConflict) (gpointer user_data);

ClsWatch *cls_watch_new (ClsRunner *runner, ClsWatchConflict on_conflict, gpointer user_data);
void cls_watch_free (ClsWatch *self);

/* Starts watching. @stored is what the document's files hold now. NULL keeps what was last known. */
void cls_watch_start (ClsWatch *self, const ClsCase *stored);
void cls_watch_stop (ClsWatch *self);

void cls_watch_accept (ClsWatch *self);

/* A checksum of the document's case and source files, as they were when last read or saved here. */
const char *cls_watch_get_fingerprint (ClsWatch *self);

/* For work recovered from a draft. @fingerprint is that of the files when the draft was written. */
void cls_watch_resume (ClsWatch *self, const char *fingerprint);

/* Whether those files have changed without the user being told. */
gboolean cls_watch_is_behind (ClsWatch *self);
