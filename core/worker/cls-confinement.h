/* On a CPU a kernel is native code, and cases come from strangers. So the worker that runs one gives up the
 * network, other processes, and all writing outside one folder. It can still read what the user can. */
#pragma once

#include <glib.h>

/* Confines this process and its children as far as the system allows. It holds only for threads that start
 * afterwards, so it must come first. Returns FALSE, with errno set, where the system could and did not. */
gboolean cls_confinement_enter (const char *writable_folder);

/* What this system leaves open to a confined kernel, and why, as a clause; or "". */
const char *cls_confinement_describe_gap (void);
