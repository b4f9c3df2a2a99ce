/* A report's stray accesses as marks: those outside an array, and those in padding where that is an error.
 * They stay on a heatmap whatever is selected. */
#pragma once

#include "cls-marks.h"
#include "cls-report.h"

/* One of the case's buffers or, where @buffer is -1, one launch's local array. */
typedef struct
{
  int buffer;
  guint launch;
  int object;
} ClsMemory;

gboolean cls_memory_holds (const ClsMemory *self, const ClsAccess *access);

ClsTouch cls_access_get_touch (const ClsAccess *access, gboolean is_faulty);

/* Whether the report has any stray access. */
gboolean cls_faults_exist (const ClsReport *report);

/* Widens *@low and *@high to the indexes that stray accesses reached in @memory. */
void cls_faults_find_reach (const ClsReport *report, const ClsMemory *memory, gint64 *low, gint64 *high);

/* Tells stray accesses from sound ones. */
typedef struct ClsFaultFilter ClsFaultFilter;

ClsFaultFilter *cls_fault_filter_new (const ClsReport *report);
gboolean cls_fault_filter_matches (const ClsFaultFilter *self, const ClsAccess *access);
void cls_fault_filter_free (ClsFaultFilter *self);

/* Returns sealed ClsMarks for each buffer. A run keeps only samples of its offences, so with an @engine
 * a quick run is replayed to find them all. */
GPtrArray *cls_faults_collect (const ClsReport *report, ClsEngine *engine, GCancellable *cancellable);

/* Whether replaying all of @run takes no time worth asking about. */
gboolean cls_run_is_quick (const ClsRun *run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsFaultFilter, cls_fault_filter_free)
