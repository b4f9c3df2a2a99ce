/* A callback through which slow work in the core reports its progress. */
#pragma once

#include <glib.h>

/* @report may be NULL. It is called on the thread that does the work. */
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
