/* A second run, to be seen beside the one on view: with a fix, another variant or another device.
 * It ends by itself when the document or the run changes.
 *
 * Signals:
 *   changed  it began, got its report, or ended */
#pragma once

#include "document/cls-runner.h"

#define CLS_TYPE_TRIAL (cls_trial_get_type ())
G_DECLARE_FINAL_TYPE (ClsTrial, cls_trial, CLS, TRIAL, GObject)

ClsTrial *cls_trial_new (ClsRunner *runner);
ClsJob *cls_trial_get_job (ClsTrial *self);

/* Whether there is an up-to-date report to compare with. Without one, the next three do nothing. */
gboolean cls_trial_can_start (ClsTrial *self);
void cls_trial_try_fix (ClsTrial *self, guint finding);
void cls_trial_try_variant (ClsTrial *self, guint variant);
void cls_trial_try_device (ClsTrial *self, const ClsDevice *device);

/* Makes what was tried the document, as one step of its history, or makes that device the runner's. */
void cls_trial_apply (ClsTrial *self);
void cls_trial_end (ClsTrial *self);

/* The rest has a meaning only while there is a report. */
const ClsReport *cls_trial_get_report (ClsTrial *self);
const char *cls_trial_get_base_title (ClsTrial *self);
const char *cls_trial_get_title (ClsTrial *self);
gboolean cls_trial_is_fix (ClsTrial *self);

/* How it came out, in a sentence. */
char *cls_trial_dup_summary (ClsTrial *self);
