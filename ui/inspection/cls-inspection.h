/* What the views show: a case or its checked run, the selection in it, and the answer to that selection.
 * Traces, counts and launch steps are fetched on threads, and a newer request overtakes an older one.
 *
 * Signals:
 *   changed   another case, report or launch step is shown
 *   answered  what the selection lights up has changed, the lit lines too
 * Properties:
 *   status           a sentence on the selection, as plain text, for a status bar
 *   has-local-memory the launch on view uses some, so that its view is worth a page */
#pragma once

#include "cls-report.h"
#include "cls-selection.h"

#define CLS_TYPE_INSPECTION (cls_inspection_get_type ())
G_DECLARE_FINAL_TYPE (ClsInspection, cls_inspection, CLS, INSPECTION, GObject)

ClsInspection *cls_inspection_new (void);
ClsSelection *cls_inspection_get_selection (ClsInspection *self);

/* Shows a copy of a case that has not run: its inputs alone. NULL shows nothing. */
void cls_inspection_set_case (ClsInspection *self, const ClsCase *kase);

/* Shows a report, whose run may be plain. A report on the run already shown, as when causes have been
 * added, keeps all that was fetched. Zoom, layers and a selected cell or work-item outlive a new run
 * where they still fit; a selected finding does not. */
void cls_inspection_set_report (ClsInspection *self, ClsEngine *engine, const ClsReport *report);

/* Stops all fetching, so that the engine is free for a run. */
void cls_inspection_cancel (ClsInspection *self);

const ClsCase *cls_inspection_get_case (ClsInspection *self);     /* or NULL */
const ClsReport *cls_inspection_get_report (ClsInspection *self); /* or NULL */
const char *cls_inspection_get_status (ClsInspection *self);
gboolean cls_inspection_get_has_local_memory (ClsInspection *self);

/* A line of source on which the selection reads or writes. */
typedef struct
{
  ClsLocation location;
  gboolean reads, writes;
  gboolean is_faulty;  /* an access there is out of bounds, or it is a line of the selected finding */
  gboolean is_current; /* the one to scroll to: the access stepped to, the finding's, a cell's last write */
} ClsLitLine;

/* Lends an array of ClsLitLine until the next "answered". */
const GArray *cls_inspection_get_lit_lines (ClsInspection *self);
