/* A possible cause, with the change to the case or its source that would put it to the test. */
#pragma once

#include "cls-report.h"
#include "cls-subject.h"

/* Candidates are tried in this order, so that a narrow change wins over a broad one that would also
 * make the symptom go. */
typedef enum
{
  CLS_RANK_STATED,     /* the finding all but says it */
  CLS_RANK_HOST,       /* a change to the case alone, which needs no build */
  CLS_RANK_TRACED,     /* an edit that the trace points to */
  CLS_RANK_USUAL_SLIP, /* one word or operator of the source, and a usual suspect, such as <= */
  CLS_RANK_SLIP,       /* any other */
  CLS_RANK_BROAD,      /* could hide another mistake: a guard, more room, cleared memory */
  CLS_RANK_FAR_SLIP,   /* one that people seldom make, and that may come out right by chance */
  CLS_RANK_LAST,
} ClsRank;

typedef enum
{
  CLS_SUPPORT_GUESS,   /* named only if its change comes out right */
  CLS_SUPPORT_LIKELY,  /* named on the evidence, where no change comes out right */
  CLS_SUPPORT_CERTAIN, /* once it is reached, no other cause is tried */
} ClsSupport;

/* Whether the edits can share a build with others, on a switchboard. */
typedef enum
{
  CLS_SWITCH_NONE,
  CLS_SWITCH_INTEGER, /* each replaces a whole integer expression, whose type is kept */
  CLS_SWITCH_VALUE,   /* each replaces a whole scalar expression, and may widen it */
} ClsSwitch;

typedef struct
{
  gsize start, end; /* bytes of the source */
  char *text;
  int token; /* at which it starts */
} ClsEdit;

typedef struct
{
  const ClsSubject *subject;
  ClsCause cause;
  ClsRank rank;
  ClsSupport support;
  const ClsFinding *finding; /* what it chiefly explains, or NULL */
  int line;                  /* where the mistake lies, or 0; the first edit sets it */
  char *reason, *fix;        /* whole sentences */

  ClsCase *kase; /* the changed case, or NULL */
  GArray *edits; /* of ClsEdit, in the subject's source */
  ClsSwitch kind_of_switch;

  gboolean keeps_values;  /* the change cannot alter a value that the kernel computed lawfully */
  gboolean needs_proof;   /* the change is no advice unless a reference finds the result right */
  gboolean is_first_step; /* the change lays bare what the rest of the fix has to mend */
  gboolean is_void;       /* an edit fell outside the source */
} ClsCandidate;

ClsCandidate *cls_candidate_new (const ClsSubject *subject, ClsCause cause, ClsRank rank);
void cls_candidate_free (ClsCandidate *self);

void cls_candidate_set_reason (ClsCandidate *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void cls_candidate_set_fix (ClsCandidate *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* These lend parts of the candidate's own copy of the case. */
ClsCase *cls_candidate_edit_case (ClsCandidate *self);
ClsLaunch *cls_candidate_edit_launch (ClsCandidate *self);
ClsArgument *cls_candidate_edit_argument (ClsCandidate *self, guint place);
ClsBuffer *cls_candidate_edit_buffer (ClsCandidate *self, guint buffer);

void cls_candidate_replace (ClsCandidate *self, ClsSpan span, const char *format, ...) G_GNUC_PRINTF (3, 4);
void cls_candidate_prepend (ClsCandidate *self, int token, const char *format, ...) G_GNUC_PRINTF (3, 4);
void cls_candidate_append (ClsCandidate *self, int token, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* Takes @span out with the blanks after it, and with its line if that is left empty. */
void cls_candidate_remove (ClsCandidate *self, ClsSpan span);

/* Adds the lines of @code beside @statement, indented like it, and braces where it stood alone. */
void cls_candidate_add_before (ClsCandidate *self, const ClsStatement *statement, const char *code);
void cls_candidate_add_after (ClsCandidate *self, const ClsStatement *statement, const char *code);

/* Gives @macro another body, in the source or in the build options, wherever it is defined. */
void cls_candidate_define (ClsCandidate *self, const ClsMacro *macro, const char *body);

/* Makes @self do the edits of @other too. The first that it absorbs gives it its reason. */
void cls_candidate_absorb (ClsCandidate *self, const ClsCandidate *other);

/* Returns @known. Where that is NULL it returns "0", and the change then needs proof. */
const char *cls_candidate_assume_value (ClsCandidate *self, const char *known);

gboolean cls_candidate_has_change (const ClsCandidate *self);

/* The case with the whole change. NULL where edits overlap. */
ClsCase *cls_candidate_dup_case (const ClsCandidate *self);
