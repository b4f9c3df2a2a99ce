#include "cause/cls-trial.h"

#include "case/cls-case-file.h"
#include "cause/cls-luck.h"
#include "cause/cls-switchboard.h"

#include <string.h>

#define MAX_STOPS 3 /* runs that hung or crashed, each of which costs a new worker */
#define MAX_CONFIRMATIONS 3
#define TIMEOUT_FLOOR 5.0
#define TIMEOUT_FLOOR_WHEN_BUILT 2.0
#define TIMEOUT_FACTOR 10.0

struct ClsTrials
{
  ClsInquiry *inquiry;
  gint64 deadline;
  int builds, stops, confirmations; /* that are left */
  gboolean stopped[CLS_N_CAUSES];   /* by a change to the case alone; its like are not tried */
  GHashTable *tried;                /* checksums of cases */
  GHashTable *boards;               /* by their number */
};

ClsTrials *
cls_trials_new (ClsInquiry *inquiry, guint builds, gint64 deadline)
{
  ClsTrials *self = g_new (ClsTrials, 1);

  *self = (ClsTrials){
    .inquiry = inquiry,
    .deadline = deadline,
    .builds = builds,
    .stops = MAX_STOPS,
    .confirmations = MAX_CONFIRMATIONS,
    .tried = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .boards = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) cls_switchboard_free),
  };
  return self;
}

void
cls_trials_free (ClsTrials *self)
{
  g_hash_table_unref (self->tried);
  g_hash_table_unref (self->boards);
  g_free (self);
}

guint
cls_report_count_faults (const ClsReport *report, ClsKind kind)
{
  guint count = 0;

  for (guint i = 0; i < report->findings->len; i++)
    {
      const ClsFinding *finding = cls_report_get_finding (report, i);

      count += cls_finding_is_fault (finding) && (kind == CLS_N_KINDS || finding->kind == kind);
    }
  return count;
}

static guint
count_findings (const ClsReport *report, ClsKind kind, int launch)
{
  guint count = 0;

  for (guint i = 0; i < report->findings->len; i++)
    count += cls_report_get_finding (report, i)->kind == kind
             && (launch < 0 || cls_report_get_finding (report, i)->launch == launch);
  return count;
}

/* How often work-items stored a value that another had stored there already. */
static guint64
count_harmless_races (const ClsReport *report)
{
  guint64 count = 0;

  for (guint i = 0; i < report->findings->len; i++)
    {
      const ClsFinding *finding = cls_report_get_finding (report, i);

      if (finding->kind == CLS_KIND_RACE && finding->severity == CLS_SEVERITY_WARNING)
        count += finding->count;
    }
  return count;
}

/* A clean run proves little where nothing says what the result should be, or where most cells do not bear
 * on it. There a change must not have got rid of its findings by doing less. */
static gboolean
does_the_work (ClsTrials *self, const ClsCandidate *candidate, const ClsReport *report)
{
  ClsCoverage coverage = cls_inquiry_measure_coverage (self->inquiry, report->run, CLS_EVERY_LAUNCH);

  if (cls_inquiry_has_expectation (self->inquiry))
    return coverage.unread_operands == 0;

  /* Many a slip ends a race and spoils the result. One is believed if it ends an overrun, or reaches more. */
  if (candidate->kind_of_switch != CLS_SWITCH_NONE && !cls_inquiry_has (self->inquiry, CLS_KIND_OUT_OF_BOUNDS)
      && !cls_inquiry_has (self->inquiry, CLS_KIND_BARRIER_DIVERGENCE)
      && coverage.touched <= cls_inquiry_get_coverage (self->inquiry)->touched)
    return FALSE;
  if (candidate->support == CLS_SUPPORT_GUESS)
    return coverage.unread + coverage.unwritten == 0
           && coverage.touched >= cls_inquiry_get_coverage (self->inquiry)->touched;
  return candidate->support == CLS_SUPPORT_CERTAIN || coverage.unread + coverage.unwritten == 0
         || coverage.touched >= cls_inquiry_get_coverage (self->inquiry)->touched;
}

static gboolean
is_right (ClsTrials *self, const ClsCandidate *candidate, const ClsReport *report)
{
  const ClsReport *before = self->inquiry->report;
  /* A harmless race that the change leaves just as it was has nothing to do with the errors. */
  gboolean keeps_races = cls_report_count (before, CLS_SEVERITY_ERROR) > 0
                         && cls_inquiry_has_expectation (self->inquiry)
                         && count_harmless_races (report) == count_harmless_races (before);

  if (cls_report_count (report, CLS_SEVERITY_ERROR) > 0
      || cls_report_count_faults (report, CLS_N_KINDS)
             > (keeps_races ? cls_report_count_faults (report, CLS_KIND_RACE) : 0))
    return FALSE;
  if (cls_run_find_failure (before->run) < 0
      && count_findings (report, CLS_KIND_UNTRACED, -1) > count_findings (before, CLS_KIND_UNTRACED, -1))
    return FALSE;
  if (candidate->cause == CLS_CAUSE_PADDING_IGNORED
      && count_findings (report, CLS_KIND_PADDING_ACCESS, candidate->subject->index) > 0)
    return FALSE;
  return does_the_work (self, candidate, report);
}

static guint64
count_offences (const ClsReport *report, ClsKind kind)
{
  guint64 count = 0;

  for (guint i = 0; i < report->findings->len; i++)
    if (cls_report_get_finding (report, i)->kind == kind)
      count += cls_report_get_finding (report, i)->count;
  return count;
}

static gboolean
is_better (const ClsReport *before, const ClsCandidate *candidate, const ClsReport *report)
{
  ClsKind kind = candidate->finding != NULL ? candidate->finding->kind : CLS_N_KINDS;
  gboolean hid_the_rest = cls_run_find_failure (before->run) >= 0 || kind == CLS_KIND_BARRIER_DIVERGENCE
                          || candidate->support == CLS_SUPPORT_CERTAIN;

  if (cls_run_find_failure (report->run) >= 0 && cls_run_find_failure (before->run) < 0)
    return FALSE;
  for (ClsKind other = 0; !hid_the_rest && other < CLS_N_KINDS; other++)
    if (cls_report_count_faults (report, other) > cls_report_count_faults (before, other))
      return FALSE;
  if (cls_report_count_faults (report, CLS_N_KINDS) == 0)
    return FALSE;
  if (candidate->support == CLS_SUPPORT_CERTAIN
      && count_offences (report, kind) < count_offences (before, kind))
    return TRUE;
  return cls_report_count_faults (report, kind) < cls_report_count_faults (before, kind);
}

static gboolean
needs_build (const ClsCandidate *candidate)
{
  return candidate->edits->len > 0
         || g_strcmp0 (candidate->subject->launch->options,
                       cls_case_get_launch (candidate->kase, candidate->subject->index)->options)
                != 0;
}

static ClsTrialVerdict
run (ClsTrials *self, const ClsCandidate *candidate, const ClsCase *kase, ClsReport **result)
{
  const ClsReport *before = self->inquiry->report;
  gboolean has_run = cls_run_find_failure (before->run) < 0;
  double seconds = has_run ? cls_run_get_seconds (before->run) : 0;
  double floor = has_run && !needs_build (candidate) ? TIMEOUT_FLOOR_WHEN_BUILT : TIMEOUT_FLOOR;
  const ClsRunOptions options = { .timeout = floor + TIMEOUT_FACTOR * seconds,
                                  .hasty = count_harmless_races (before) == 0 };
  g_autoptr (ClsReport) report = NULL;
  ClsTrialVerdict verdict = CLS_TRIAL_NO_BETTER;

  if (cls_case_validate (kase, NULL))
    report = cls_check (self->inquiry->engine, kase, &options, self->inquiry->cancellable, NULL);
  if (report == NULL)
    return verdict;

  if (count_findings (report, CLS_KIND_TIMEOUT, -1) + count_findings (report, CLS_KIND_CRASH, -1) > 0)
    {
      self->stops--;
      self->stopped[candidate->cause] |= !needs_build (candidate);
    }
  if (is_right (self, candidate, report)
      && (candidate->support == CLS_SUPPORT_CERTAIN
          || !cls_inquiry_was_lucky (self->inquiry, kase, &options)))
    verdict = CLS_TRIAL_RIGHT;
  else if (is_better (before, candidate, report))
    verdict = CLS_TRIAL_BETTER;
  g_debug ("verdict %d, %s: %s -> %s", verdict, cls_cause_get_name (candidate->cause), candidate->fix,
           report->findings->len > 0 ? cls_report_get_finding (report, 0)->message : "clean");
  if (verdict != CLS_TRIAL_NO_BETTER)
    *result = g_steal_pointer (&report);
  return verdict;
}

static gboolean
is_over (const ClsTrials *self)
{
  return self->stops <= 0 || g_get_monotonic_time () > self->deadline
         || g_cancellable_is_cancelled (self->inquiry->cancellable);
}

ClsTrialVerdict
cls_trials_confirm (ClsTrials *self, const ClsCandidate *candidate, ClsReport **report)
{
  g_autoptr (ClsCase) kase = cls_candidate_dup_case (candidate);

  return kase != NULL ? run (self, candidate, kase, report) : CLS_TRIAL_NO_BETTER;
}

static ClsTrialVerdict
screen_on_board (ClsTrials *self, const ClsCandidate *candidate, ClsReport **report)
{
  gpointer board = GUINT_TO_POINTER (cls_candidate_get_board (candidate));
  g_autoptr (ClsCase) kase = NULL;
  ClsTrialVerdict verdict;

  if (!g_hash_table_contains (self->boards, board))
    g_hash_table_insert (self->boards, board, cls_switchboard_new (self->inquiry, candidate));
  kase = cls_switchboard_dup_case (g_hash_table_lookup (self->boards, board), candidate);
  verdict = kase != NULL ? run (self, candidate, kase, report) : CLS_TRIAL_NO_BETTER;
  if (verdict != CLS_TRIAL_RIGHT)
    return verdict;

  g_clear_pointer (report, cls_report_unref);
  return self->confirmations-- > 0 ? cls_trials_confirm (self, candidate, report) : CLS_TRIAL_NO_BETTER;
}

static gboolean
is_new (ClsTrials *self, const ClsCase *kase)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA1);
  g_autofree char *text = cls_case_to_text (kase);

  g_checksum_update (checksum, (const guchar *) text, -1);
  for (guint i = 0; i < kase->sources->len; i++)
    g_checksum_update (checksum, (const guchar *) cls_case_get_source (kase, i)->text, -1);
  return g_hash_table_add (self->tried, g_strdup (g_checksum_get_string (checksum)));
}

static gboolean
compiles (const ClsTrials *self, const ClsCandidate *candidate, const ClsCase *kase)
{
  const ClsLaunch *launch = cls_case_get_launch (kase, candidate->subject->index);
  g_autoptr (ClsProgram) program = cls_engine_read_source (self->inquiry->engine, kase, launch->source,
                                                           launch->options, self->inquiry->cancellable, NULL);

  return program != NULL && program->errors->len == 0;
}

ClsTrialVerdict
cls_trials_screen (ClsTrials *self, const ClsCandidate *candidate, ClsReport **report)
{
  g_autoptr (ClsCase) kase = NULL;

  if (!cls_candidate_has_change (candidate) || is_over (self))
    return CLS_TRIAL_NO_BETTER;
  if (candidate->kind_of_switch != CLS_SWITCH_NONE)
    return screen_on_board (self, candidate, report);

  /* An endless loop seldom ends for other sizes or arguments, and each try would cost a whole timeout. */
  if (!needs_build (candidate)
      && (self->stopped[candidate->cause] || cls_inquiry_has (self->inquiry, CLS_KIND_TIMEOUT)))
    return CLS_TRIAL_NO_BETTER;
  if ((kase = cls_candidate_dup_case (candidate)) == NULL || !is_new (self, kase)
      || (needs_build (candidate) && (self->builds <= 0 || !compiles (self, candidate, kase))))
    return CLS_TRIAL_NO_BETTER;
  self->builds -= needs_build (candidate);
  return run (self, candidate, kase, report);
}
