/* The evidence of one report, and the candidates that the families of causes propose from it. */
#pragma once

#include "cls-candidate.h"

/* Logical cells, over all buffers. A buffer that is never read has no unread cells; likewise for writes. */
typedef struct
{
  gsize touched; /* read, plus written */
  gsize read, unread, unwritten;
  gsize unread_operands; /* of those that an expected minimum or maximum is taken over */
} ClsCoverage;

typedef struct
{
  ClsEngine *engine;
  GCancellable *cancellable;
  ClsReport *report;
  const ClsCase *kase;
  GPtrArray *subjects;   /* of ClsSubject: the launches worth a look, those with findings first */
  GPtrArray *candidates; /* of ClsCandidate */

  GHashTable *formulas; /* by subject, once asked for */
  ClsCoverage *coverage;
  ClsCounts *counts;
} ClsInquiry;

ClsInquiry *cls_inquiry_new (ClsEngine *engine, const ClsReport *report, GCancellable *cancellable);
void cls_inquiry_free (ClsInquiry *self);

/* Asks every family, and sorts the candidates by rank. */
void cls_inquiry_gather (ClsInquiry *self);

/* Lends a new candidate, to be filled in. */
ClsCandidate *cls_inquiry_propose (ClsInquiry *self, const ClsSubject *subject, ClsCause cause, ClsRank rank);

/* The same, for a cause that @finding supports without a run. */
ClsCandidate *cls_inquiry_suspect (ClsInquiry *self, const ClsSubject *subject, ClsCause cause, ClsRank rank,
                                   const ClsFinding *finding);

/* Puts the candidates from place @first on no earlier than @rank. */
void cls_inquiry_demote (ClsInquiry *self, guint first, ClsRank rank);

/* Steps through the faults of @kind in @subject's launch, or with NULL in any. @after is NULL at first. */
const ClsFinding *cls_inquiry_find (const ClsInquiry *self, const ClsSubject *subject, ClsKind kind,
                                    const ClsFinding *after);

gboolean cls_inquiry_has (const ClsInquiry *self, ClsKind kind);
gboolean cls_inquiry_has_expectation (const ClsInquiry *self);

/* Whether there are overruns, and all are by indexes that were loaded from memory. */
gboolean cls_inquiry_overruns_by_data (const ClsInquiry *self);

/* Whether the values are all that is wrong: no access, barrier or launch has a fault. */
gboolean cls_inquiry_is_result_alone_wrong (const ClsInquiry *self);

/* The type of the first expected buffer, else of the first that @subject may write. */
ClsType cls_inquiry_get_result_type (const ClsInquiry *self, const ClsSubject *subject);

/* What leaves the expected operation unchanged, as OpenCL C: "0", "INT_MAX", "-INFINITY". */
const char *cls_inquiry_get_neutral (const ClsInquiry *self, ClsType type);

/* Lends the ClsFormula of @subject; none where its launch cannot be replayed. */
const GPtrArray *cls_inquiry_get_formulas (ClsInquiry *self, const ClsSubject *subject);
const ClsFormula *cls_inquiry_find_formula (ClsInquiry *self, const ClsSubject *subject, guint site);

/* Lends the accesses to each cell, over all launches; NULL where one failed. */
const ClsCounts *cls_inquiry_get_counts (ClsInquiry *self);
const ClsCoverage *cls_inquiry_get_coverage (ClsInquiry *self);

/* NULL where a launch failed. @launch may be CLS_EVERY_LAUNCH. */
ClsCounts *cls_inquiry_count (const ClsInquiry *self, const ClsRun *run, int launch);

/* @counts, which are of a run of @kase, may be NULL. */
ClsCoverage cls_coverage_measure (const ClsCounts *counts, const ClsCase *kase);

/* Whether @finding asks for a cause: an error, or a warning about the kernel. */
gboolean cls_finding_is_fault (const ClsFinding *finding);

/* The greatest or least value of @type, as OpenCL C. */
const char *cls_spell_limit (ClsType type, gboolean is_greatest);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsInquiry, cls_inquiry_free)
