#include "cls-results.h"

#include "cls-explain.h"
#include "cls-formula.h"
#include "cls-outcome.h"

#include <glib/gi18n.h>

#define MAX_DETAILED_KERNELS 8

static gboolean
resolve (ClsResults *self, const ClsJobContext *context, GError **error)
{
  self->kase = cls_revision_resolve (self->revision, self->engine, context->cancellable, error);
  return self->kase != NULL;
}

static gboolean
verify (ClsResults *self, const ClsJobContext *context, GError **error)
{
  ClsRunOptions options = { .plain = TRUE, .timeout = -1, .progress = context->progress };
  g_autoptr (ClsRun) run = NULL;
  g_autoptr (ClsOutcome) outcome = NULL;

  /* A short run is mostly noise the first time. */
  options.repeats = cls_revision_is_small (self->revision) ? 3 : 1;
  run = cls_engine_run (self->engine, self->kase, &options, context->cancellable, error);
  outcome = run != NULL ? cls_outcome_new (run, self->engine, context->cancellable, error) : NULL;
  if (outcome == NULL)
    return FALSE;

  self->outcome = cls_outcome_describe (outcome);

  self->seconds = outcome->seconds;
  self->report = cls_report_new (run->device);
  self->report->run = g_steal_pointer (&run);
  g_ptr_array_add (self->report->comparisons, cls_comparison_ref (outcome->comparison));
  return TRUE;
}

static gboolean
take_report (ClsResults *self, ClsReport *report)
{
  if (report == NULL)
    return FALSE;
  g_clear_pointer (&self->report, cls_report_unref);
  self->report = report;
  return TRUE;
}

static gboolean
check (ClsResults *self, const ClsJobContext *context, GError **error)
{
  ClsRunOptions options = { .timeout = self->revision->is_builtin ? -1 : 0, .progress = context->progress };

  return take_report (self, cls_check (self->engine, self->kase, &options, context->cancellable, error));
}

static gboolean
explain (ClsResults *self, const ClsJobContext *context, GError **error)
{
  ClsExplainOptions options = { .progress = context->progress };

  return take_report (self, cls_explain (self->engine, self->report, &options, context->cancellable, error));
}

/* The first traced launch of each kernel, since the source has room for one note a line. */
static GArray *
list_detailed_launches (const ClsRun *run)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GArray *launches = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < run->kase->launches->len && launches->len < MAX_DETAILED_KERNELS; i++)
    if (run->launches[i].is_traced && run->launches[i].status == CLS_LAUNCH_DONE
        && g_hash_table_add (seen, cls_case_get_launch (run->kase, i)->kernel))
      g_array_append_val (launches, i);
  return launches;
}

static gboolean
fit (ClsResults *self, const ClsJobContext *context, GError **error)
{
  g_autoptr (GArray) launches = list_detailed_launches (self->report->run);

  for (guint i = 0; i < launches->len; i++)
    {
      GPtrArray *formulas = cls_formulas_fit (
          self->engine, self->report->run, g_array_index (launches, guint, i), context->cancellable, error);

      if (formulas == NULL)
        return FALSE;
      if (self->formulas == NULL)
        self->formulas = formulas;
      else
        g_ptr_array_extend_and_steal (self->formulas, formulas);
    }
  return TRUE;
}

static gboolean
measure (ClsResults *self, const ClsJobContext *context, GError **error)
{
  ClsRunOptions options = { .plain = TRUE, .repeats = cls_revision_is_small (self->revision) ? 3 : 1 };
  g_autoptr (ClsRun) run = NULL;

  if (cls_report_count (self->report, CLS_SEVERITY_ERROR) > 0)
    return take_report (self, cls_report_add_plain_run (self->report, self->engine, context->cancellable));

  run = cls_engine_run (self->engine, self->kase, &options, context->cancellable, error);
  if (run != NULL && cls_run_find_failure (run) < 0)
    self->seconds = cls_run_get_seconds (run);
  return run != NULL;
}

static gboolean
profile (ClsResults *self, const ClsJobContext *context, GError **error)
{
  g_autoptr (GArray) launches = list_detailed_launches (self->report->run);

  self->profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) cls_profile_unref);
  for (guint i = 0; i < launches->len; i++)
    {
      ClsProfile *made = cls_profile_new (self->engine, self->report->run, g_array_index (launches, guint, i),
                                          context->cancellable, error);

      if (made == NULL)
        return FALSE;
      g_ptr_array_add (self->profiles, made);
    }
  return TRUE;
}

static const struct
{
  const char *title;
  gboolean (*work) (ClsResults *self, const ClsJobContext *context, GError **error);
} stages[CLS_N_STAGES] = {
  [CLS_STAGE_RESOLVE] = { N_ ("Preparing"), resolve },
  [CLS_STAGE_VERIFY] = { N_ ("Running"), verify },
  [CLS_STAGE_CHECK] = { N_ ("Tracing"), check },
  [CLS_STAGE_EXPLAIN] = { N_ ("Looking for the cause"), explain },
  [CLS_STAGE_FIT] = { N_ ("Fitting index formulas"), fit },
  [CLS_STAGE_MEASURE] = { N_ ("Running untraced"), measure },
  [CLS_STAGE_PROFILE] = { N_ ("Modelling memory traffic"), profile },
};

static gboolean
has_work (const ClsResults *self)
{
  switch (self->stage)
    {
    case CLS_STAGE_VERIFY:
      return self->revision->is_builtin;
    case CLS_STAGE_EXPLAIN:
      return cls_report_needs_explaining (self->report);
    case CLS_STAGE_MEASURE:
      return !self->revision->is_builtin && cls_run_find_failure (self->report->run) < 0;
    case CLS_STAGE_FIT:
    case CLS_STAGE_PROFILE:
      return cls_run_find_failure (self->report->run) < 0;
    default:
      return TRUE;
    }
}

gboolean
cls_results_advance (ClsResults *self)
{
  while (++self->stage < CLS_N_STAGES)
    if (has_work (self))
      return TRUE;
  return FALSE;
}

gboolean
cls_results_work (gpointer data, const ClsJobContext *context, GError **error)
{
  ClsResults *self = data;

  return stages[self->stage].work (self, context, error);
}

const char *
cls_stage_get_title (ClsStage stage)
{
  return _ (stages[stage].title);
}

ClsResults *
cls_results_new (ClsEngine *engine, const ClsRevision *revision)
{
  ClsResults *self = g_new0 (ClsResults, 1);

  self->engine = cls_engine_ref (engine);
  self->revision = cls_revision_ref (revision);
  return self;
}

ClsResults *
cls_results_copy (const ClsResults *self)
{
  ClsResults *copy = g_memdup2 (self, sizeof *self);

  cls_engine_ref (copy->engine);
  cls_revision_ref (copy->revision);
  copy->kase = self->kase != NULL ? cls_case_ref (self->kase) : NULL;
  copy->report = self->report != NULL ? cls_report_ref (self->report) : NULL;
  copy->outcome = g_strdup (self->outcome);
  copy->formulas = self->formulas != NULL ? g_ptr_array_ref (self->formulas) : NULL;
  copy->profiles = self->profiles != NULL ? g_ptr_array_ref (self->profiles) : NULL;
  return copy;
}

void
cls_results_free (ClsResults *self)
{
  g_clear_pointer (&self->profiles, g_ptr_array_unref);
  g_clear_pointer (&self->formulas, g_ptr_array_unref);
  g_clear_pointer (&self->report, cls_report_unref);
  g_clear_pointer (&self->kase, cls_case_unref);
  cls_revision_unref (self->revision);
  cls_engine_unref (self->engine);
  g_free (self->outcome);
  g_free (self);
}
