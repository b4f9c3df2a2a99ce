#include "cls-inquiry.h"

#include "cls-carriers.h"
#include "cls-families.h"
#include "cls-formula-private.h"

#define MAX_SUBJECTS 4

#define ON(kind) (1u << CLS_KIND_##kind)
#define ON_BAD_ACCESS                                                                                        \
  (ON (OUT_OF_BOUNDS) | ON (RACE) | ON (UNINITIALIZED_READ) | ON (PADDING_ACCESS) | ON (BARRIER_DIVERGENCE))
#define ON_BAD_RESULT (ON (UNWRITTEN_OUTPUT) | ON (WRONG_RESULT))
#define ON_BAD_RUN (ON_BAD_ACCESS | ON_BAD_RESULT | ON (TIMEOUT) | ON (CRASH))

/* Within a rank, candidates are tried in this order. */
static const struct
{
  ClsFamily *propose;
  guint wakes; /* the kinds of fault that it may explain */
} families[] = {
  { cls_propose_qualifiers, ON (BUILD_ERROR) | ON (ARGUMENT_MISMATCH) | ON (OUT_OF_BOUNDS) | ON (CRASH) },
  { cls_propose_launch_dimensions, ON (INVALID_LAUNCH) | ON_BAD_RUN },
  { cls_propose_swapped_launch, ON (INVALID_LAUNCH) | ON_BAD_RUN },
  { cls_propose_argument_order, ON (ARGUMENT_MISMATCH) | ON (ACCESS_VIOLATION) | ON_BAD_RUN },
  { cls_propose_argument_types, ON (ARGUMENT_MISMATCH) | ON (OUT_OF_BOUNDS) | ON (WRONG_RESULT) },
  { cls_propose_allocations, ON (OUT_OF_BOUNDS) | ON_BAD_RESULT },
  { cls_propose_valid_groups, ON (INVALID_LAUNCH) },
  { cls_propose_access_flags, ON (ACCESS_VIOLATION) },
  { cls_propose_orders, ON (WRONG_RESULT) | ON (PADDING_ACCESS) },
  { cls_propose_larger_launch, ON_BAD_RESULT | ON (UNINITIALIZED_READ) },
  { cls_propose_uniform_barriers, ON (BARRIER_DIVERGENCE) },
  { cls_propose_strides, ON_BAD_RUN },
  { cls_propose_shared_or_private, ON (RACE) | ON (UNINITIALIZED_READ) | ON (WRONG_RESULT) },
  { cls_propose_barriers, ON (RACE) },
  { cls_propose_atomics, ON (RACE) },
  { cls_propose_starting_values, ON (WRONG_RESULT) },
  { cls_propose_exchanges, ON_BAD_RUN },
  { cls_propose_ids, ON_BAD_RUN },
  { cls_propose_sizes, ON_BAD_RUN },
  { cls_propose_bounds, ON_BAD_RUN },
  { cls_propose_guards, ON_BAD_ACCESS | ON (WRONG_RESULT) },
  { cls_propose_cross_group, ON (RACE) | ON (TIMEOUT) },
  { cls_propose_assumed_groups, ON_BAD_RUN },
  { cls_propose_more_room, ON (OUT_OF_BOUNDS) },
  { cls_propose_initialization, ON (UNINITIALIZED_READ) | ON (WRONG_RESULT) },
  { cls_propose_argument_values, ON_BAD_RUN },
  { cls_propose_precision, ON (WRONG_RESULT) | ON (NOT_FINITE) },
  { cls_propose_wider_indexes, ON_BAD_RUN },
  { cls_propose_pivots, ON (WRONG_RESULT) | ON (NOT_FINITE) },
};

gboolean
cls_finding_is_fault (const ClsFinding *finding)
{
  return finding->severity != CLS_SEVERITY_NOTE && finding->kind != CLS_KIND_UNTRACED
         && finding->kind != CLS_KIND_PERFORMANCE;
}

/* With many launches, one stands for all of its kernel. */
static void
add_subject (ClsInquiry *self, int index)
{
  const ClsRun *run = self->report->run;

  if (index < 0 || self->subjects->len == MAX_SUBJECTS
      || run->launches[index].status == CLS_LAUNCH_NOT_REACHED)
    return;
  for (guint i = 0; i < self->subjects->len; i++)
    {
      const ClsSubject *other = self->subjects->pdata[i];

      if ((int) other->index == index
          || (self->kase->launches->len > MAX_SUBJECTS
              && g_str_equal (other->launch->kernel, cls_case_get_launch (self->kase, index)->kernel)))
        return;
    }
  g_ptr_array_add (self->subjects, cls_subject_new (run, index));
}

ClsInquiry *
cls_inquiry_new (ClsEngine *engine, const ClsReport *report, GCancellable *cancellable)
{
  ClsInquiry *self = g_new0 (ClsInquiry, 1);

  self->engine = engine;
  self->cancellable = cancellable;
  self->report = cls_report_ref (report);
  self->kase = report->run->kase;
  self->subjects = g_ptr_array_new_with_free_func ((GDestroyNotify) cls_subject_free);
  self->candidates = g_ptr_array_new_with_free_func ((GDestroyNotify) cls_candidate_free);
  self->formulas = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < report->findings->len; i++)
    add_subject (self, cls_report_get_finding (report, i)->launch);
  for (guint i = 0; i < self->kase->launches->len; i++)
    add_subject (self, i);
  return self;
}

void
cls_inquiry_free (ClsInquiry *self)
{
  g_free (self->coverage);
  g_clear_pointer (&self->counts, cls_counts_unref);
  g_hash_table_unref (self->formulas);
  g_ptr_array_unref (self->candidates);
  g_ptr_array_unref (self->subjects);
  cls_report_unref (self->report);
  g_free (self);
}

/* Among slips, one edit is a simpler account than several, and any is simpler than another launch. */
static int
get_turn (const ClsCandidate *candidate)
{
  return 3 * (int) candidate->rank
         + (candidate->kind_of_switch == CLS_SWITCH_NONE ? 2 : candidate->edits->len > 1);
}

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  return get_turn (*(ClsCandidate *const *) a) - get_turn (*(ClsCandidate *const *) b);
}

void
cls_inquiry_gather (ClsInquiry *self)
{
  guint faults = 0;

  for (ClsKind kind = 0; kind < CLS_N_KINDS; kind++)
    faults |= (guint) cls_inquiry_has (self, kind) << kind;
  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    for (guint j = 0; (faults & families[i].wakes) != 0 && j < self->subjects->len; j++)
      families[i].propose (self, self->subjects->pdata[j]);
  g_ptr_array_sort (self->candidates, compare_ranks);
}

ClsCandidate *
cls_inquiry_propose (ClsInquiry *self, const ClsSubject *subject, ClsCause cause, ClsRank rank)
{
  ClsCandidate *candidate = cls_candidate_new (subject, cause, rank);

  g_ptr_array_add (self->candidates, candidate);
  return candidate;
}

ClsCandidate *
cls_inquiry_suspect (ClsInquiry *self, const ClsSubject *subject, ClsCause cause, ClsRank rank,
                     const ClsFinding *finding)
{
  ClsCandidate *candidate = cls_inquiry_propose (self, subject, cause, rank);

  candidate->support = CLS_SUPPORT_LIKELY;
  candidate->finding = finding;
  return candidate;
}

void
cls_inquiry_demote (ClsInquiry *self, guint first, ClsRank rank)
{
  for (guint i = first; i < self->candidates->len; i++)
    {
      ClsCandidate *candidate = self->candidates->pdata[i];

      candidate->rank = MAX (candidate->rank, rank);
    }
}

const ClsFinding *
cls_inquiry_find (const ClsInquiry *self, const ClsSubject *subject, ClsKind kind, const ClsFinding *after)
{
  for (guint i = 0; i < self->report->findings->len; i++)
    {
      const ClsFinding *finding = cls_report_get_finding (self->report, i);

      if (after == NULL && finding->kind == kind && cls_finding_is_fault (finding)
          && (subject == NULL || finding->launch == (int) subject->index))
        return finding;
      if (finding == after)
        after = NULL;
    }
  return NULL;
}

gboolean
cls_inquiry_has (const ClsInquiry *self, ClsKind kind)
{
  return cls_inquiry_find (self, NULL, kind, NULL) != NULL;
}

gboolean
cls_inquiry_has_expectation (const ClsInquiry *self)
{
  return self->kase->expectations->len > 0;
}

gboolean
cls_inquiry_overruns_by_data (const ClsInquiry *self)
{
  guint n_overruns = 0;

  for (guint i = 0; i < self->subjects->len; i++)
    for (const ClsFinding *finding = NULL;
         (finding = cls_inquiry_find (self, self->subjects->pdata[i], CLS_KIND_OUT_OF_BOUNDS, finding))
         != NULL;
         n_overruns++)
      if (finding->offence == NULL
          || !cls_subject_is_indexed_by_data (self->subjects->pdata[i], finding->offence->site))
        return FALSE;
  return n_overruns > 0;
}

gboolean
cls_inquiry_is_result_alone_wrong (const ClsInquiry *self)
{
  for (ClsKind kind = 0; kind < CLS_N_KINDS; kind++)
    if (kind != CLS_KIND_WRONG_RESULT && kind != CLS_KIND_NOT_FINITE && cls_inquiry_has (self, kind)
        && !(kind == CLS_KIND_UNWRITTEN_OUTPUT && cls_inquiry_has (self, CLS_KIND_NOT_FINITE)))
      return FALSE;
  return TRUE;
}

ClsType
cls_inquiry_get_result_type (const ClsInquiry *self, const ClsSubject *subject)
{
  const ClsKernel *kernel = subject->result->kernel;

  if (cls_inquiry_has_expectation (self))
    return cls_case_get_buffer (self->kase, cls_case_get_expectation (self->kase, 0)->buffer)->type;
  for (guint i = 0; kernel != NULL && i < kernel->parameters->len; i++)
    if (cls_subject_get_buffer (subject, i) != NULL
        && !g_array_index (kernel->parameters, ClsParameter, i).is_const)
      return cls_subject_get_buffer (subject, i)->type;
  return CLS_TYPE_INT;
}

const char *
cls_spell_limit (ClsType type, gboolean is_greatest)
{
  static const char *const limits[CLS_N_TYPES][2] = {
    [CLS_TYPE_CHAR] = { "CHAR_MIN", "CHAR_MAX" },  [CLS_TYPE_UCHAR] = { "0", "UCHAR_MAX" },
    [CLS_TYPE_SHORT] = { "SHRT_MIN", "SHRT_MAX" }, [CLS_TYPE_USHORT] = { "0", "USHRT_MAX" },
    [CLS_TYPE_INT] = { "INT_MIN", "INT_MAX" },     [CLS_TYPE_UINT] = { "0", "UINT_MAX" },
    [CLS_TYPE_LONG] = { "LONG_MIN", "LONG_MAX" },  [CLS_TYPE_ULONG] = { "0", "ULONG_MAX" },
  };

  if (cls_type_is_float (type))
    return is_greatest ? "INFINITY" : "-INFINITY";
  return limits[type][is_greatest != FALSE];
}

const char *
cls_inquiry_get_neutral (const ClsInquiry *self, ClsType type)
{
  ClsExpectKind kind =
      cls_inquiry_has_expectation (self) ? cls_case_get_expectation (self->kase, 0)->kind : CLS_EXPECT_SUM;

  return cls_expect_kind_is_extreme (kind) ? cls_spell_limit (type, cls_expect_kind_is_minimum (kind)) : "0";
}

const GPtrArray *
cls_inquiry_get_formulas (ClsInquiry *self, const ClsSubject *subject)
{
  GPtrArray *formulas = g_hash_table_lookup (self->formulas, subject);

  if (formulas == NULL)
    {
      formulas = cls_formulas_fit_subject (self->engine, subject, self->cancellable, NULL);
      if (formulas == NULL)
        formulas = g_ptr_array_new ();
      g_hash_table_insert (self->formulas, (gpointer) subject, formulas);
    }
  return formulas;
}

const ClsFormula *
cls_inquiry_find_formula (ClsInquiry *self, const ClsSubject *subject, guint site)
{
  const GPtrArray *formulas = cls_inquiry_get_formulas (self, subject);

  for (guint i = 0; i < formulas->len; i++)
    if (((const ClsFormula *) formulas->pdata[i])->site == site)
      return formulas->pdata[i];
  return NULL;
}

/* Adds the logical cells with a count to @touched, and returns how many have none. */
static gsize
count_missed (const ClsMatrix *counts, gsize *touched)
{
  const ClsLayout *layout = cls_matrix_get_layout (counts);
  g_autofree double *values = cls_matrix_dup_doubles (counts);
  gsize cells = layout->rows * layout->columns, reached = 0;

  for (gsize i = 0; i < cells; i++)
    reached += values[i] > 0;
  *touched += reached;
  return reached > 0 ? cells - reached : 0;
}

ClsCounts *
cls_inquiry_count (const ClsInquiry *self, const ClsRun *run, int launch)
{
  return cls_run_find_failure (run) < 0
             ? cls_engine_count (self->engine, run, launch, self->cancellable, NULL)
             : NULL;
}

ClsCoverage
cls_coverage_measure (const ClsCounts *counts, const ClsCase *kase)
{
  ClsCoverage coverage = { 0 };

  for (guint i = 0; counts != NULL && i < counts->reads->len; i++)
    {
      gsize unread = count_missed (counts->reads->pdata[i], &coverage.read);

      coverage.unread += unread;
      coverage.unwritten += count_missed (counts->writes->pdata[i], &coverage.touched);
      for (guint j = 0; j < kase->expectations->len; j++)
        if (cls_expect_kind_is_extreme (cls_case_get_expectation (kase, j)->kind)
            && cls_case_get_expectation (kase, j)->operands[0] == i)
          coverage.unread_operands += unread;
    }
  coverage.touched += coverage.read;
  return coverage;
}

const ClsCoverage *
cls_inquiry_get_coverage (ClsInquiry *self)
{
  if (self->coverage == NULL)
    {
      self->coverage = g_new (ClsCoverage, 1);
      self->counts = cls_inquiry_count (self, self->report->run, CLS_EVERY_LAUNCH);
      *self->coverage = cls_coverage_measure (self->counts, self->kase);
    }
  return self->coverage;
}

const ClsCounts *
cls_inquiry_get_counts (ClsInquiry *self)
{
  cls_inquiry_get_coverage (self);
  return self->counts;
}
