/* How long work in the core tells its caller where it stands. */
#pragma once

#include <glib.h>

/* Zeroed, it reports to nobody. @report is called on the working thread. */
typedef struct
{
  void (*report) (double fraction, const char *step, gpointer user_data);
  gpointer user_data;
} ClsProgress;

static inline void
cls_progress_report (const ClsProgress *progress, double fraction, const char *step)
{
  if (progress != NULL && progress->report != NULL)
    progress->report (fraction, step, progress->user_data);
}
