/* One group's local memory, rebuilt from its trace as it stood at each barrier.
 * Phase 0 is all that happens before the first barrier, phase 1 what lies between it and the second. */
#pragma once

#include "cls-heatmap-layer.h"
#include "cls-strays.h"

/* The objects (of int) that are local arrays of the launch's kernel. Empty where it was not traced. */
GArray *cls_local_find_arrays (const ClsRun *run, guint launch);

guint cls_local_count_phases (const ClsTrace *group);

/* A sealed layer of @memory at the end of @phase, which may be past the last. */
ClsLayer *cls_layer_new_for_local (const ClsReport *report, const ClsMemory *memory, const ClsTrace *group,
                                   guint phase);

/* What the group did to @memory in @phase, as sealed marks. Cells that two work-items touched, one of them
 * writing, are faults where the run saw a race there. The path is that of @work_item, unless it is NULL. */
ClsMarks *cls_local_mark (const ClsRun *run, const ClsMemory *memory, const ClsTrace *group, guint phase,
                          const ClsWorkItem *work_item);

/* Lends the last write to an element up to the end of @phase, else the last read, else NULL. */
const ClsAccess *cls_local_find_access (const ClsMemory *memory, const ClsTrace *group, guint phase,
                                        gint64 index);
