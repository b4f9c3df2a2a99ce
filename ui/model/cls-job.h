/* Does one piece of slow work at a time, on a thread. Starting another piece replaces the one before, whose
 * done callback is then never called.
 *
 * Signals:
 *   changed  it began, ended or made progress */
#pragma once

#include "cls-progress.h"

#include <gio/gio.h>

#define CLS_TYPE_JOB (cls_job_get_type ())
G_DECLARE_FINAL_TYPE (ClsJob, cls_job, CLS, JOB, GObject)

/* What the working thread is given, beside its data. */
typedef struct
{
  GCancellable *cancellable;
  ClsProgress progress;
} ClsJobContext;

/* Runs on a thread, reads its input from @data and leaves its results there. */
typedef gboolean (*ClsJobWork) (gpointer data, const ClsJobContext *context, GError **error);

/* Runs on the main thread. @error is NULL where the work succeeded. */
typedef void (*ClsJobDone) (gpointer owner, gpointer data, const GError *error);

/* @owner is not referenced: it calls cls_job_clear() before it goes. */
ClsJob *cls_job_new (gpointer owner);
void cls_job_clear (ClsJob **self);

/* Takes @data, which @free_data may free on any thread. */
void cls_job_start (ClsJob *self, const char *title, ClsJobWork run, ClsJobDone done, gpointer data,
                    GDestroyNotify free_data);

/* The same, but work in progress is left to end instead of being cancelled, and its result is dropped.
 * Cancelling a call to an engine kills its worker and loses its builds, which a second click should not do.
 */
void cls_job_queue (ClsJob *self, const char *title, ClsJobWork run, ClsJobDone done, gpointer data,
                    GDestroyNotify free_data);
void cls_job_cancel (ClsJob *self);

/* Lets work in progress end by itself, and drops its result. */
void cls_job_drop (ClsJob *self);

gboolean cls_job_is_busy (ClsJob *self);

/* Where the work stands, in words. @fraction is negative where that is not known. */
char *cls_job_dup_progress (ClsJob *self, double *fraction);

/* Whether any job is busy: until none is, the window has more to show. */
gboolean cls_jobs_are_busy (void);

/* Waits, for a few seconds at most, until no thread of any job is left. For the end of the program. */
void cls_jobs_wait (void);
