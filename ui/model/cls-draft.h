/* Keeps a document's unsaved work on disk as it changes, so that a crash loses none of it. */
#pragma once

#include "cls-runner.h"
#include "cls-watch.h"

typedef struct ClsDraft ClsDraft;

ClsDraft *cls_draft_new (ClsRunner *runner, ClsWatch *watch);

/* Deletes what was kept: the user has saved it, or let it go. */
void cls_draft_free (ClsDraft *self);

/* Opens, as unsaved work, a draft whose window died. FALSE where there is none. */
gboolean cls_draft_recover (ClsDraft *self);
