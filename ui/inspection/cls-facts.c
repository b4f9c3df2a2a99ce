#include "cls-facts.h"

#include "cls-faults.h"
#include "cls-formula.h"
#include "cls-job.h"
#include "cls-profile.h"
#include "cls-signal.h"

#include <glib/gi18n.h>

typedef struct
{
  ClsFact fact;
  int launch;
  ClsEngine *engine;
  ClsReport *report;
  gpointer result; /* NULL until it is done, and where it failed */
} Fetch;

typedef struct
{
  ClsJob *job;
  Fetch *wanted, *kept; /* either may be NULL */
} Slot;

struct _ClsFacts
{
  GObject parent_instance;
  Slot slots[CLS_N_FACTS];
};

G_DEFINE_FINAL_TYPE (ClsFacts, cls_facts, G_TYPE_OBJECT)

static guint fetched_signal, failed_signal;

static gpointer
fetch_step (const Fetch *self, GCancellable *cancellable, GError **error)
{
  const ClsRunOptions options = { .plain = !self->report->run->is_traced, .n_launches = self->launch + 1 };

  return cls_engine_run (self->engine, self->report->run->kase, &options, cancellable, error);
}

static gpointer
fetch_faults (const Fetch *self, GCancellable *cancellable, G_GNUC_UNUSED GError **error)
{
  return cls_faults_collect (self->report, self->engine, cancellable);
}

static gpointer
fetch_formulas (const Fetch *self, GCancellable *cancellable, GError **error)
{
  return cls_formulas_fit (self->engine, self->report->run, self->launch, cancellable, error);
}

static gpointer
fetch_counts (const Fetch *self, GCancellable *cancellable, GError **error)
{
  return cls_engine_count (self->engine, self->report->run, self->launch, cancellable, error);
}

static gpointer
fetch_profile (const Fetch *self, GCancellable *cancellable, GError **error)
{
  return cls_profile_new (self->engine, self->report->run, self->launch, cancellable, error);
}

static const struct
{
  gpointer (*fetch) (const Fetch *self, GCancellable *cancellable, GError **error);
  GDestroyNotify free_result;
} facts[CLS_N_FACTS] = {
  [CLS_FACT_STEP] = { fetch_step, (GDestroyNotify) cls_run_unref },
  [CLS_FACT_FAULTS] = { fetch_faults, (GDestroyNotify) g_ptr_array_unref },
  [CLS_FACT_FORMULAS] = { fetch_formulas, (GDestroyNotify) g_ptr_array_unref },
  [CLS_FACT_COUNTS] = { fetch_counts, (GDestroyNotify) cls_counts_unref },
  [CLS_FACT_PROFILE] = { fetch_profile, (GDestroyNotify) cls_profile_unref },
};

static void
clear_fetch (gpointer data)
{
  Fetch *fetch = data;

  if (fetch->result != NULL)
    facts[fetch->fact].free_result (fetch->result);
  cls_report_unref (fetch->report);
  cls_engine_unref (fetch->engine);
}

static void
release_fetch (gpointer fetch)
{
  g_atomic_rc_box_release_full (fetch, clear_fetch);
}

static gboolean
work (gpointer data, const ClsJobContext *context, GError **error)
{
  Fetch *fetch = data;

  fetch->result = facts[fetch->fact].fetch (fetch, context->cancellable, error);
  return fetch->result != NULL;
}

static void
on_done (gpointer owner, gpointer data, const GError *error)
{
  const Fetch *fetch = data;
  Slot *slot = &CLS_FACTS (owner)->slots[fetch->fact];

  if (fetch != slot->wanted)
    return;

  g_clear_pointer (&slot->kept, release_fetch);
  slot->kept = g_steal_pointer (&slot->wanted);

  /* Nobody asked for formulas by name, so nobody misses them. */
  if (error != NULL && fetch->fact != CLS_FACT_FORMULAS)
    g_signal_emit (owner, failed_signal, 0, error->message);
  g_signal_emit (owner, fetched_signal, 0, fetch->fact);
}

gpointer
cls_facts_want (ClsFacts *self, ClsFact fact, int launch, ClsEngine *engine, const ClsReport *report)
{
  Slot *slot = &self->slots[fact];

  if (slot->wanted != NULL && slot->wanted->launch == launch)
    return NULL;
  g_clear_pointer (&slot->wanted, release_fetch);
  if (slot->kept != NULL && slot->kept->launch == launch)
    return slot->kept->result;

  slot->wanted = g_atomic_rc_box_new (Fetch);
  *slot->wanted = (Fetch){ fact, launch, cls_engine_ref (engine), cls_report_ref (report), NULL };
  cls_job_queue (slot->job, _ ("Replaying the run"), work, on_done, g_atomic_rc_box_acquire (slot->wanted),
                 release_fetch);
  return NULL;
}

gpointer
cls_facts_get (ClsFacts *self, ClsFact fact, guint *launch)
{
  const Fetch *kept = self->slots[fact].kept;

  if (kept != NULL && launch != NULL)
    *launch = kept->launch;
  return kept != NULL ? kept->result : NULL;
}

gboolean
cls_facts_forget (ClsFacts *self, ClsFact fact)
{
  const gboolean had_any = self->slots[fact].kept != NULL;

  g_clear_pointer (&self->slots[fact].wanted, release_fetch);
  g_clear_pointer (&self->slots[fact].kept, release_fetch);
  return had_any;
}

void
cls_facts_cancel (ClsFacts *self)
{
  for (ClsFact fact = 0; fact < CLS_N_FACTS; fact++)
    {
      g_clear_pointer (&self->slots[fact].wanted, release_fetch);
      cls_job_cancel (self->slots[fact].job);
    }
}

gboolean
cls_facts_is_on_its_way (ClsFacts *self, ClsFact fact)
{
  return self->slots[fact].wanted != NULL;
}

static void
cls_facts_finalize (GObject *object)
{
  for (ClsFact fact = 0; fact < CLS_N_FACTS; fact++)
    {
      cls_job_clear (&CLS_FACTS (object)->slots[fact].job);
      cls_facts_forget (CLS_FACTS (object), fact);
    }
  G_OBJECT_CLASS (cls_facts_parent_class)->finalize (object);
}

static void
cls_facts_class_init (ClsFactsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cls_facts_finalize;
  fetched_signal = cls_signal_new (klass, "fetched", G_TYPE_UINT);
  failed_signal = cls_signal_new (klass, "failed", G_TYPE_STRING);
}

static void
cls_facts_init (ClsFacts *self)
{
  for (ClsFact fact = 0; fact < CLS_N_FACTS; fact++)
    self->slots[fact].job = cls_job_new (self);
}

ClsFacts *
cls_facts_new (void)
{
  return g_object_new (CLS_TYPE_FACTS, NULL);
}
