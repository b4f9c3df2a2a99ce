#include "views/cls-fetch.h"

#include "cause/cls-formula.h"
#include "paint/cls-faults.h"
#include "performance/cls-profile.h"

static gpointer
fetch_step (const ClsFetch *self, GCancellable *cancellable, GError **error)
{
  const ClsRunOptions options = { .plain = !self->report->run->is_traced, .n_launches = self->launch + 1 };

  return cls_engine_run (self->engine, self->report->run->kase, &options, cancellable, error);
}

static gpointer
fetch_faults (const ClsFetch *self, GCancellable *cancellable, G_GNUC_UNUSED GError **error)
{
  return cls_faults_collect (self->report, self->engine, cancellable);
}

static gpointer
fetch_formulas (const ClsFetch *self, GCancellable *cancellable, GError **error)
{
  return cls_formulas_fit (self->engine, self->report->run, self->launch, cancellable, error);
}

static gpointer
fetch_counts (const ClsFetch *self, GCancellable *cancellable, GError **error)
{
  return cls_engine_count (self->engine, self->report->run, self->launch, cancellable, error);
}

static gpointer
fetch_profile (const ClsFetch *self, GCancellable *cancellable, GError **error)
{
  return cls_profile_new (self->engine, self->report->run, self->launch, cancellable, error);
}

static const struct
{
  gpointer (*fetch) (const ClsFetch *self, GCancellable *cancellable, GError **error);
  GDestroyNotify free_result;
} facts[CLS_N_FACTS] = {
  [CLS_FACT_STEP] = { fetch_step, (GDestroyNotify) cls_run_unref },
  [CLS_FACT_FAULTS] = { fetch_faults, (GDestroyNotify) g_ptr_array_unref },
  [CLS_FACT_FORMULAS] = { fetch_formulas, (GDestroyNotify) g_ptr_array_unref },
  [CLS_FACT_COUNTS] = { fetch_counts, (GDestroyNotify) cls_counts_unref },
  [CLS_FACT_PROFILE] = { fetch_profile, (GDestroyNotify) cls_profile_unref },
};

ClsFetch *
cls_fetch_new (ClsFact fact, int launch, ClsEngine *engine, const ClsReport *report)
{
  ClsFetch *self = g_new (ClsFetch, 1);

  *self = (ClsFetch){ fact, launch, cls_engine_ref (engine), cls_report_ref (report), NULL };
  return self;
}

void
cls_fetch_free (ClsFetch *self)
{
  if (self->result != NULL)
    facts[self->fact].free_result (self->result);
  cls_report_unref (self->report);
  cls_engine_unref (self->engine);
  g_free (self);
}

ClsFetch *
cls_fetch_take (ClsFetch *self)
{
  ClsFetch *kept = cls_fetch_new (self->fact, self->launch, self->engine, self->report);

  kept->result = g_steal_pointer (&self->result);
  return kept;
}

gboolean
cls_fetch_work (gpointer data, const ClsJobContext *context, GError **error)
{
  ClsFetch *self = data;

  self->result = facts[self->fact].fetch (self, context->cancellable, error);
  return self->result != NULL;
}
