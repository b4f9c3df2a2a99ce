#include "cls-trial.h"

#include "cls-case-file.h"
#include "cls-detector.h"
#include "cls-luck.h"
#include "cls-switchboard.h"
#include "cls-work.h"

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
  /* Without an expectation, a run says no more of ignored padding than a note. */
  if ((candidate->cause == CLS_CAUSE_PADDING_IGNORED
       || (!cls_inquiry_has_expectation (self->inquiry)
           && cls_inquiry_has (self->inquiry, CLS_KIND_PADDING_ACCESS)))
      && count_findings (report, CLS_KIND_PADDING_ACCESS, candidate->subject->index) > 0)
    return FALSE;
  return cls_inquiry_does_the_work (self->inquiry, candidate, report);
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

/* Whether @report still has the race @finding, between the same two lines of text. */
static gboolean
has_same_race (const ClsReport *report, const ClsFinding *finding)
{
  for (guint i = 0; finding != NULL && finding->kind == CLS_KIND_RACE && i < report->findings->len; i++)
    {
      const ClsFinding *other = cls_report_get_finding (report, i);

      if (other->kind == CLS_KIND_RACE && other->severity == finding->severity
          && other->launch == finding->launch && g_strcmp0 (other->buffer_name, finding->buffer_name) == 0
          && g_strcmp0 (other->source_line, finding->source_line) == 0
          && g_strcmp0 (cls_finding_get_other_side (other).source_line,
                        cls_finding_get_other_side (finding).source_line)
                 == 0)
        return TRUE;
    }
  return FALSE;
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
  if (cls_report_count_faults (report, CLS_N_KINDS) == 0 || candidate->needs_proof
      || (candidate->cause == CLS_CAUSE_MISSING_BARRIER && has_same_race (report, candidate->finding)))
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

/* Whether a hasty run could call errors what the full check would find harmless. */
static gboolean
has_harmless_findings (const ClsReport *report)
{
  for (guint i = 0; i < report->findings->len; i++)
    if (cls_report_get_finding (report, i)->offence != NULL
        && cls_report_get_finding (report, i)->offence->is_unused)
      return TRUE;
  return count_harmless_races (report) > 0;
}

/* Reads are weighed only under a result that is not wrong, so one that has just come right is checked in
 * full. */
static ClsReport *
check (const ClsInquiry *inquiry, const ClsCase *kase, ClsRunOptions options)
{
  ClsReport *report = cls_check (inquiry->engine, kase, &options, inquiry->cancellable, NULL);

  if (report == NULL || !options.hasty || !cls_report_is_wrong (inquiry->report)
      || !cls_report_is_right (report)
      || cls_report_count_faults (report, CLS_KIND_RACE)
                 + cls_report_count_faults (report, CLS_KIND_UNINITIALIZED_READ)
             == 0)
    return report;
  cls_report_unref (report);
  options.hasty = FALSE;
  return cls_check (inquiry->engine, kase, &options, inquiry->cancellable, NULL);
}

ClsRunOptions
cls_trials_get_options (const ClsTrials *self, gboolean needs_build)
{
  const ClsReport *before = self->inquiry->report;
  gboolean has_run = cls_run_find_failure (before->run) < 0;
  double seconds = has_run ? cls_run_get_seconds (before->run) : 0;
  double floor = has_run && !needs_build ? TIMEOUT_FLOOR_WHEN_BUILT : TIMEOUT_FLOOR;

  return (ClsRunOptions){ .timeout = floor + TIMEOUT_FACTOR * seconds,
                          .hasty = !has_harmless_findings (before) };
}

static ClsTrialVerdict
run (ClsTrials *self, const ClsCandidate *candidate, const ClsCase *kase, ClsReport **result)
{
  const ClsReport *before = self->inquiry->report;
  const ClsRunOptions options = cls_trials_get_options (self, needs_build (candidate));
  g_autoptr (ClsReport) report = cls_case_validate (kase, NULL) ? check (self->inquiry, kase, options) : NULL;
  ClsTrialVerdict verdict = CLS_TRIAL_NO_BETTER;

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
  else if (is_better (before, candidate, report)
           && (candidate->support == CLS_SUPPORT_GUESS
               || !cls_inquiry_loses_access (self->inquiry, candidate, report)))
    verdict = CLS_TRIAL_BETTER;
  g_debug ("verdict %d, %s: %s -> %s", verdict, cls_cause_get_name (candidate->cause), candidate->fix,
           report->findings->len > 0 ? cls_message_get_text (cls_report_get_finding (report, 0)->message)
                                     : "clean");
  if (verdict != CLS_TRIAL_NO_BETTER)
    *result = g_steal_pointer (&report);
  return verdict;
}

gboolean
cls_trials_are_over (const ClsTrials *self)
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

  if (!cls_candidate_has_change (candidate) || cls_trials_are_over (self))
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
