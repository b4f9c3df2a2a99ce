#include "cls-facts.h"
#include "cls-formula.h"
#include "cls-inspection-private.h"
#include "cls-job.h"
#include "cls-local-layer.h"
#include "cls-profile.h"
#include "cls-signal.h"

#include <glib/gi18n.h>

/* An answer that comes sooner than this replaces the last one directly, with no blank between them. */
#define OUTLINE_DELAY_MS 200

struct _ClsInspection
{
  GObject parent_instance;
  ClsSelection *selection;
  ClsCase *kase;
  ClsReport *report;
  ClsEngine *engine;

  ClsFacts *facts;
  ClsJob *answering;
  gboolean answering_is_slow;
  guint outline_timer;

  ClsAnswer *answer;
  int turn; /* the access step that @lit_lines are for */
  GArray *lit_lines;
  char *status;
  gboolean has_local_memory;
};

G_DEFINE_FINAL_TYPE (ClsInspection, cls_inspection, G_TYPE_OBJECT)

enum
{
  PROP_STATUS = 1,
  PROP_HAS_LOCAL_MEMORY,
  N_PROPS,
};

static GParamSpec *properties[N_PROPS];
static guint changed_signal, answered_signal, fetched_signal, failed_signal;

ClsLayerSource
cls_inspection_get_source (ClsInspection *self)
{
  ClsLayerSource source = { .kase = self->kase, .report = self->report };

  source.step = cls_facts_get (self->facts, CLS_FACT_STEP, &source.last_launch);
  return source;
}

guint
cls_inspection_get_launch (ClsInspection *self)
{
  const ClsLayerSource source = cls_inspection_get_source (self);

  if (source.step != NULL)
    return source.last_launch;
  return self->answer != NULL && self->answer->has_launch ? self->answer->launch : 0;
}

static void
make_current (ClsInspection *self, const ClsLocation *location)
{
  for (guint i = 0; i < self->lit_lines->len; i++)
    g_array_index (self->lit_lines, ClsLitLine, i).is_current = FALSE;
  cls_lit_lines_ensure (self->lit_lines, location)->is_current = TRUE;
}

void
cls_inspection_point_at (ClsInspection *self, const ClsLocation *location)
{
  make_current (self, location);
  g_signal_emit (self, answered_signal, 0);
}

static void
announce_answer (ClsInspection *self)
{
  const gboolean has_launch = self->report != NULL && self->kase->launches->len > 0;
  g_autoptr (GArray) arrays =
      has_launch ? cls_local_find_arrays (self->report->run, cls_inspection_get_launch (self)) : NULL;

  self->turn = cls_selection_get_step (self->selection, CLS_STEP_ACCESS);
  g_array_set_size (self->lit_lines, 0);
  if (self->answer != NULL)
    g_array_append_vals (self->lit_lines, self->answer->lines->data, self->answer->lines->len);
  if (self->answer != NULL && (guint) self->turn < cls_answer_count_turns (self->answer))
    make_current (self, cls_answer_locate_turn (self->answer, self->turn));

  if (self->has_local_memory != (arrays != NULL && arrays->len > 0))
    {
      self->has_local_memory = !self->has_local_memory;
      g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_HAS_LOCAL_MEMORY]);
    }
  g_signal_emit (self, answered_signal, 0);
}

static void
update_status (ClsInspection *self, const ClsAnswer *answer)
{
  g_free (self->status);
  self->status = answer != NULL && answer->title != NULL
                     ? g_strjoin (" · ", answer->title, answer->detail, NULL)
                     : g_strdup ("");
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_STATUS]);
}

/* Takes @answer, which may be NULL. */
static void
set_answer (ClsInspection *self, ClsAnswer *answer)
{
  g_autoptr (ClsAnswer) old = self->answer;

  g_clear_handle_id (&self->outline_timer, g_source_remove);
  self->answer = answer;
  update_status (self, answer);
  announce_answer (self);
}

static ClsAnswer *
outline_answer (ClsInspection *self)
{
  const ClsLayerSource source = cls_inspection_get_source (self);

  return self->kase != NULL ? cls_answer_outline (&source, cls_selection_get_topic (self->selection)) : NULL;
}

static void
show_outline (gpointer data)
{
  ClsInspection *self = data;

  self->outline_timer = 0;
  set_answer (self, outline_answer (self));
}

typedef struct
{
  ClsAnswer *answer;
  ClsEngine *engine;
  gboolean with_history;
} Question;

static void
free_question (gpointer data)
{
  Question *question = data;

  g_clear_pointer (&question->answer, cls_answer_free);
  cls_engine_unref (question->engine);
  g_free (question);
}

static gboolean
complete_answer (gpointer data, const ClsJobContext *context, G_GNUC_UNUSED GError **error)
{
  Question *question = data;

  if (cls_answer_needs_tracing (question->answer))
    cls_answer_complete (question->answer, question->engine, question->with_history, context->cancellable);
  return TRUE;
}

static void
on_answered (gpointer owner, gpointer data, G_GNUC_UNUSED const GError *error)
{
  ClsInspection *self = owner;
  const ClsAnswer *answer = ((Question *) data)->answer;

  set_answer (self, g_steal_pointer (&((Question *) data)->answer));
  if (answer->clash >= 0 && answer->finding->buffer < 0)
    cls_selection_set_step (self->selection, CLS_STEP_BARRIER,
                            (int) g_array_index (answer->trace->accesses, ClsAccess, answer->clash).epoch);
}

static void
ask (ClsInspection *self, gboolean insist_on_history)
{
  g_autoptr (ClsAnswer) outline = outline_answer (self);
  gboolean is_quick;
  Question *question;

  if (self->answering_is_slow)
    cls_job_cancel (self->answering);
  self->answering_is_slow = FALSE;
  if (outline == NULL || !cls_answer_needs_tracing (outline))
    {
      set_answer (self, outline_answer (self));
      if (outline == NULL || !cls_job_is_busy (self->answering))
        return;
    }
  else if (self->outline_timer == 0 && !insist_on_history)
    self->outline_timer = g_timeout_add_once (OUTLINE_DELAY_MS, show_outline, self);

  update_status (self, outline);
  is_quick = cls_run_is_quick (self->report->run);
  self->answering_is_slow = insist_on_history;
  question = g_new (Question, 1);
  *question =
      (Question){ g_steal_pointer (&outline), cls_engine_ref (self->engine), is_quick || insist_on_history };
  cls_job_queue (self->answering, _ ("Tracing the selection"), complete_answer, on_answered, question,
                 free_question);
}

void
cls_inspection_fetch_history (ClsInspection *self)
{
  ask (self, TRUE);
}

static void
on_selection_changed (ClsInspection *self)
{
  ask (self, FALSE);
}

static void
announce_change (ClsInspection *self)
{
  g_signal_emit (self, changed_signal, 0);
  ask (self, FALSE);
}

static void
on_fetched (ClsInspection *self, ClsFact fact)
{
  if (fact == CLS_FACT_STEP)
    announce_change (self);
  else
    g_signal_emit (self, fetched_signal, 0);
}

static void
on_failed (ClsInspection *self, const char *text)
{
  g_signal_emit (self, failed_signal, 0, text);
}

static gpointer
want (ClsInspection *self, ClsFact fact, int launch)
{
  return cls_facts_want (self->facts, fact, launch, self->engine, self->report);
}

gboolean
cls_inspection_provide (ClsInspection *self, guint buffer, ClsLayerKind kind, ClsLayerSource *source)
{
  const ClsProfile *profile;

  if (kind == CLS_LAYER_READS || kind == CLS_LAYER_WRITES)
    return (source->counts = want (self, CLS_FACT_COUNTS,
                                   source->step != NULL ? (int) source->last_launch : CLS_EVERY_LAUNCH))
           != NULL;
  if (kind != CLS_LAYER_TRANSACTIONS)
    return TRUE;

  profile = want (self, CLS_FACT_PROFILE, (int) cls_inspection_get_launch (self));
  source->waste = profile != NULL ? cls_profile_get_buffer_waste (profile, buffer) : NULL;
  return profile != NULL;
}

gboolean
cls_inspection_is_fetching_layer (ClsInspection *self, ClsLayerKind kind)
{
  return cls_facts_is_on_its_way (self->facts,
                                  kind == CLS_LAYER_TRANSACTIONS ? CLS_FACT_PROFILE : CLS_FACT_COUNTS);
}

static void
on_stepped (ClsInspection *self)
{
  const int launch = cls_selection_get_step (self->selection, CLS_STEP_LAUNCH);
  const int turn = cls_selection_get_step (self->selection, CLS_STEP_ACCESS);

  if (launch != CLS_STEP_ALL && self->report != NULL)
    want (self, CLS_FACT_STEP, launch);
  else if (cls_facts_forget (self->facts, CLS_FACT_STEP))
    announce_change (self);

  if (turn == self->turn)
    return;
  announce_answer (self);
  if (self->answer != NULL && self->answer->trace != NULL
      && (guint) turn < self->answer->trace->accesses->len)
    cls_selection_set_step (self->selection, CLS_STEP_BARRIER,
                            (int) g_array_index (self->answer->trace->accesses, ClsAccess, turn).epoch);
}

void
cls_inspection_cancel (ClsInspection *self)
{
  cls_job_cancel (self->answering);
  cls_facts_cancel (self->facts);
}

static void
drop_run (ClsInspection *self)
{
  g_clear_handle_id (&self->outline_timer, g_source_remove);
  for (ClsFact fact = 0; fact < CLS_N_FACTS; fact++)
    cls_facts_forget (self->facts, fact);
  g_array_set_size (self->lit_lines, 0);
  g_clear_pointer (&self->answer, cls_answer_free);
  g_clear_pointer (&self->report, cls_report_unref);
  g_clear_pointer (&self->engine, cls_engine_unref);
  g_clear_pointer (&self->kase, cls_case_unref);
}

/* Takes the three references. Nothing is announced until all of them are in place. */
static void
replace_run (ClsInspection *self, ClsCase *kase, ClsEngine *engine, ClsReport *report)
{
  g_autoptr (ClsAnswer) outline = NULL;

  cls_inspection_cancel (self);
  drop_run (self);
  self->kase = kase;
  self->engine = engine;
  self->report = report;
  outline = outline_answer (self);
  g_signal_emit (self, changed_signal, 0);

  for (ClsStep step = 0; step < CLS_N_STEPS; step++)
    cls_selection_set_step (self->selection, step, CLS_STEP_ALL);
  if (outline == NULL || outline->topic.kind == CLS_TOPIC_NONE || outline->topic.kind == CLS_TOPIC_FINDING)
    cls_selection_clear (self->selection);
  set_answer (self, outline_answer (self));
  ask (self, FALSE);
}

void
cls_inspection_set_case (ClsInspection *self, const ClsCase *kase)
{
  replace_run (self, kase != NULL ? cls_case_copy (kase) : NULL, NULL, NULL);
}

void
cls_inspection_set_report (ClsInspection *self, ClsEngine *engine, const ClsReport *report)
{
  g_return_if_fail (report->run != NULL);

  if (self->report != NULL && self->report->run == report->run)
    {
      g_autoptr (ClsReport) old = self->report;

      self->report = cls_report_ref (report);
      announce_change (self);
    }
  else
    {
      /* Else the step would be fetched anew, only to be dropped. */
      cls_selection_set_step (self->selection, CLS_STEP_LAUNCH, CLS_STEP_ALL);
      replace_run (self, cls_case_ref (report->run->kase), cls_engine_ref (engine), cls_report_ref (report));
    }

  if (cls_faults_exist (report))
    want (self, CLS_FACT_FAULTS, CLS_EVERY_LAUNCH);
  if (report->run->is_traced && cls_report_count (report, CLS_SEVERITY_ERROR) > 0
      && cls_run_find_failure (report->run) < 0)
    want (self, CLS_FACT_FORMULAS, MAX (cls_report_get_finding (report, 0)->launch, 0));
}

const ClsMarks *
cls_inspection_get_faults (ClsInspection *self, guint buffer)
{
  const GPtrArray *faults = cls_facts_get (self->facts, CLS_FACT_FAULTS, NULL);

  return faults != NULL ? faults->pdata[buffer] : NULL;
}

gsize
cls_inspection_get_wrong_stride (ClsInspection *self, guint buffer, const char **sentence)
{
  const GPtrArray *formulas = cls_facts_get (self->facts, CLS_FACT_FORMULAS, NULL);

  for (guint i = 0; formulas != NULL && i < formulas->len; i++)
    {
      const ClsFormula *formula = formulas->pdata[i];

      if (formula->buffer == (int) buffer && formula->disagrees && formula->stride > 1)
        {
          *sentence = formula->sentence;
          return formula->stride;
        }
    }
  return 0;
}

ClsSelection *
cls_inspection_get_selection (ClsInspection *self)
{
  return self->selection;
}

const ClsCase *
cls_inspection_get_case (ClsInspection *self)
{
  return self->kase;
}

const ClsReport *
cls_inspection_get_report (ClsInspection *self)
{
  return self->report;
}

ClsEngine *
cls_inspection_get_engine (ClsInspection *self)
{
  return self->engine;
}

const ClsAnswer *
cls_inspection_get_answer (ClsInspection *self)
{
  return self->answer;
}

const char *
cls_inspection_get_status (ClsInspection *self)
{
  return self->status;
}

gboolean
cls_inspection_get_has_local_memory (ClsInspection *self)
{
  return self->has_local_memory;
}

const GArray *
cls_inspection_get_lit_lines (ClsInspection *self)
{
  return self->lit_lines;
}

static void
cls_inspection_get_property (GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  ClsInspection *self = CLS_INSPECTION (object);

  if (id == PROP_STATUS)
    g_value_set_string (value, self->status);
  else
    g_value_set_boolean (value, self->has_local_memory);
}

static void
cls_inspection_finalize (GObject *object)
{
  ClsInspection *self = CLS_INSPECTION (object);

  cls_job_clear (&self->answering);
  drop_run (self);
  g_object_unref (self->facts);
  g_object_unref (self->selection);
  g_array_unref (self->lit_lines);
  g_free (self->status);
  G_OBJECT_CLASS (cls_inspection_parent_class)->finalize (object);
}

static void
cls_inspection_class_init (ClsInspectionClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = cls_inspection_get_property;
  object_class->finalize = cls_inspection_finalize;

  properties[PROP_STATUS] = g_param_spec_string ("status", NULL, NULL, "", flags);
  properties[PROP_HAS_LOCAL_MEMORY] = g_param_spec_boolean ("has-local-memory", NULL, NULL, FALSE, flags);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  changed_signal = cls_signal_new (klass, "changed", G_TYPE_NONE);
  answered_signal = cls_signal_new (klass, "answered", G_TYPE_NONE);
  fetched_signal = cls_signal_new (klass, "fetched", G_TYPE_NONE);
  failed_signal = cls_signal_new (klass, "failed", G_TYPE_STRING);
}

static void
cls_inspection_init (ClsInspection *self)
{
  self->selection = cls_selection_new ();
  self->turn = CLS_STEP_ALL;
  self->lit_lines = g_array_new (FALSE, FALSE, sizeof (ClsLitLine));
  self->status = g_strdup ("");
  self->answering = cls_job_new (self);
  self->facts = cls_facts_new ();

  g_signal_connect_swapped (self->facts, "fetched", G_CALLBACK (on_fetched), self);
  g_signal_connect_swapped (self->facts, "failed", G_CALLBACK (on_failed), self);
  g_signal_connect_object (self->selection, "changed", G_CALLBACK (on_selection_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->selection, "stepped", G_CALLBACK (on_stepped), self, G_CONNECT_SWAPPED);
}

ClsInspection *
cls_inspection_new (void)
{
  return g_object_new (CLS_TYPE_INSPECTION, NULL);
}
