/* All that one selection lights up. It is outlined at once from the run, then completed on a thread from
 * focused traces; after that it never changes. */
#pragma once

#include "cls-buffer-layer.h"
#include "cls-faults.h"
#include "cls-inspection.h"
#include "cls-warp.h"

typedef struct
{
  guint64 serial; /* tells it from every other answer; never 0 */
  ClsTopic topic;
  ClsLayerSource *source;
  const ClsFinding *finding; /* the topic, where it is one */
  char *title;               /* "C[1, 0] = 3312, expected 4756" */
  char *detail;              /* "index 2 · written by work-item (2, 0) at line 9" */

  /* The cell and the work-item that it turns on, as far as there are any. */
  gboolean has_cell, has_launch, has_work_item, has_rival;
  guint buffer, launch;
  gint64 index;
  ClsWorkItem work_item, rival; /* the rival is the other side of a race */

  /* Filled in by completing it. Any may be NULL. */
  ClsTrace *trace; /* of the work-item, the group or the line */
  ClsTrace *rival_trace;
  ClsTrace *history; /* of the cell */
  ClsWarp *warp;
  int clash, rival_clash; /* the finding's own access in either trace, or -1 */
  GPtrArray *marks;       /* of ClsMarks, for each buffer; their turns are places in @trace or @warp */
  ClsMarks *members;      /* the work-items of @launch that take part, by their number */
  GArray *lines;          /* of ClsLitLine */
  ClsFaultFilter *strays;
  char *caveat; /* what could not be traced, or may differ from the run */
} ClsAnswer;

/* Quick enough for the main thread. */
ClsAnswer *cls_answer_outline (const ClsLayerSource *source, const ClsTopic *topic);
void cls_answer_free (ClsAnswer *self);

/* Whether completing it would add anything. */
gboolean cls_answer_needs_tracing (const ClsAnswer *self);

/* Blocks. A cell's history replays every work-item, so it is left out unless @with_history.
 * A trace that fails is told in the caveat. */
void cls_answer_complete (ClsAnswer *self, ClsEngine *engine, gboolean with_history,
                          GCancellable *cancellable);

const ClsRun *cls_answer_get_run (const ClsAnswer *self); /* or NULL */

/* The accesses or, for a warp, the requests that can be stepped through. */
guint cls_answer_count_turns (const ClsAnswer *self);
const ClsLocation *cls_answer_locate_turn (const ClsAnswer *self, guint turn);

/* Out of bounds, in padding that it should keep out of, or what the finding is about. */
gboolean cls_answer_is_faulty (const ClsAnswer *self, const ClsAccess *access);

/* Lends the entry for @location in an array of ClsLitLine, adding it if need be. */
ClsLitLine *cls_lit_lines_ensure (GArray *lines, const ClsLocation *location);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsAnswer, cls_answer_free)
