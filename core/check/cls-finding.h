/* One thing that is wrong, or worth knowing, in the user's own terms. */
#pragma once

#include "cls-run.h"

typedef enum
{
  CLS_KIND_BUILD_ERROR,
  CLS_KIND_UNKNOWN_KERNEL,
  CLS_KIND_ARGUMENT_MISMATCH,
  CLS_KIND_INVALID_LAUNCH,
  CLS_KIND_API_ERROR,
  CLS_KIND_TIMEOUT,
  CLS_KIND_CRASH,
  CLS_KIND_BARRIER_DIVERGENCE,
  CLS_KIND_OUT_OF_BOUNDS,
  CLS_KIND_ACCESS_VIOLATION,
  CLS_KIND_RACE,
  CLS_KIND_UNINITIALIZED_READ,
  CLS_KIND_PADDING_ACCESS,
  CLS_KIND_UNWRITTEN_OUTPUT,
  CLS_KIND_WRONG_RESULT,
  CLS_KIND_NOT_FINITE,
  CLS_KIND_UNTRACED,
  CLS_KIND_ROUNDING,
  CLS_KIND_PERFORMANCE,
  CLS_N_KINDS,
} ClsKind;

typedef enum
{
  CLS_SEVERITY_ERROR,
  CLS_SEVERITY_WARNING,
  CLS_SEVERITY_NOTE,
} ClsSeverity;

typedef enum
{
  CLS_CAUSE_NONE,
  CLS_CAUSE_LAUNCH_DIMENSIONS,
  CLS_CAUSE_LAUNCH_TOO_SMALL,
  CLS_CAUSE_MISSING_GUARD,
  CLS_CAUSE_SWAPPED_DIMENSIONS,
  CLS_CAUSE_WRONG_STRIDE,
  CLS_CAUSE_PADDING_IGNORED,
  CLS_CAUSE_ORDER_MISMATCH,
  CLS_CAUSE_OFF_BY_ONE,
  CLS_CAUSE_WRONG_ID,
  CLS_CAUSE_BUFFER_TOO_SMALL,
  CLS_CAUSE_GROUP_SIZE,
  CLS_CAUSE_MISSING_BARRIER,
  CLS_CAUSE_CROSS_GROUP_SYNC,
  CLS_CAUSE_UNSYNCHRONIZED_UPDATE,
  CLS_CAUSE_CONDITIONAL_BARRIER,
  CLS_CAUSE_MISSING_INITIALIZATION,
  CLS_CAUSE_TYPE_MISMATCH,
  CLS_CAUSE_ARGUMENT_ORDER,
  CLS_CAUSE_ACCESS_FLAG,
  CLS_CAUSE_ADDRESS_SPACE,
  CLS_CAUSE_PRECISION,
  CLS_CAUSE_ZERO_PIVOT,
  CLS_N_CAUSES,
} ClsCause;

/* Strings are owned. What does not apply is NULL, -1, or for a line 0. */
typedef struct
{
  ClsKind kind;
  ClsSeverity severity;
  char *message;
  guint64 count;

  int launch;
  char *launch_label;
  char *buffer_name; /* a buffer's, or a local or private variable's */
  int buffer;        /* in the case */
  int object;        /* in the launch's program */
  gboolean has_index;
  gint64 index; /* elements from the allocation's start */

  char *file;
  int line;
  char *source_line;
  gboolean has_work_item;
  ClsWorkItem work_item;

  /* The other side of a race, or who missed a barrier. */
  char *other_file;
  int other_line;
  char *other_source_line;
  gboolean has_other_work_item;
  ClsWorkItem other_work_item;

  const ClsOffence *offence; /* the evidence, lent by the report's run */

  ClsCause cause;
  char *fix;           /* what to change */
  gboolean fix_clears; /* a run of @mended had no faults */
  gboolean fix_tried;  /* and a reference found its result right, or the change cannot alter a lawful value */
  ClsCase *mended;     /* the case with that change */
  char *diff;          /* the change, as a unified diff */
  gboolean follows;    /* it comes of the same mistake as the finding before it */
} ClsFinding;

ClsFinding *cls_finding_new (ClsKind kind, ClsSeverity severity, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
ClsFinding *cls_finding_copy (const ClsFinding *self);
void cls_finding_free (ClsFinding *self);

/* Sets the launch and, unless @location is NULL, the file, line and source line. */
void cls_finding_place (ClsFinding *self, const ClsRun *run, guint launch, const ClsLocation *location);

/* "C[1, 0]", or "v[3]" in a single row or column; "B[4]" outside the buffer. */
char *cls_name_cell (const char *name, const ClsLayout *layout, gint64 index);

/* The names that reports use: "out-of-bounds", "error", "wrong-stride". */
const char *cls_kind_get_name (ClsKind kind);
const char *cls_severity_get_name (ClsSeverity severity);
const char *cls_cause_get_name (ClsCause cause);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsFinding, cls_finding_free)
