/* Two jobs feed this view: one traces the chosen group, and one rebuilds its arrays at a barrier. */
#include "cls-inspection-private.h"
#include "cls-job.h"
#include "cls-launch-layer.h"
#include "cls-local-layer.h"
#include "cls-pane.h"
#include "cls-views.h"

#include <glib/gi18n.h>

/* A group, and once fetched its trace. */
typedef struct
{
  ClsEngine *engine;
  ClsReport *report;
  ClsFocus focus;
  ClsTrace *trace;
  guint n_phases;
} Group;

/* A group's arrays at the end of one phase. */
typedef struct
{
  Group *group;
  guint phase;
  gboolean has_work_item;
  ClsWorkItem work_item;
  GPtrArray *layers, *marks;
} Moment;

struct _ClsLocalView
{
  ClsBoardView parent_instance;
  ClsJob *tracing, *rebuilding;
  Group *wanted, *shown;
};

G_DEFINE_FINAL_TYPE (ClsLocalView, cls_local_view, CLS_TYPE_BOARD_VIEW)

static void
clear_group (gpointer data)
{
  Group *group = data;

  g_clear_pointer (&group->trace, cls_trace_unref);
  cls_report_unref (group->report);
  cls_engine_unref (group->engine);
}

static void
release_group (gpointer group)
{
  g_atomic_rc_box_release_full (group, clear_group);
}

static ClsMemory
get_memory (const Group *group, guint pane)
{
  g_autoptr (GArray) arrays = cls_local_find_arrays (group->report->run, group->focus.launch);

  return (ClsMemory){ -1, group->focus.launch, g_array_index (arrays, int, pane) };
}

static void
free_moment (gpointer data)
{
  Moment *moment = data;

  g_ptr_array_unref (moment->layers);
  g_ptr_array_unref (moment->marks);
  release_group (moment->group);
  g_free (moment);
}

static gboolean
rebuild (gpointer data, G_GNUC_UNUSED const ClsJobContext *context, G_GNUC_UNUSED GError **error)
{
  Moment *moment = data;
  const Group *group = moment->group;
  g_autoptr (GArray) arrays = cls_local_find_arrays (group->report->run, group->focus.launch);

  for (guint i = 0; i < arrays->len; i++)
    {
      const ClsMemory memory = get_memory (group, i);

      g_ptr_array_add (moment->layers,
                       cls_layer_new_for_local (group->report, &memory, group->trace, moment->phase));
      g_ptr_array_add (moment->marks,
                       cls_local_mark (group->report->run, &memory, group->trace, moment->phase,
                                       moment->has_work_item ? &moment->work_item : NULL));
    }
  return TRUE;
}

static guint
get_phase (ClsLocalView *self)
{
  return MIN ((guint) cls_selection_get_step (cls_view_get_selection (self), CLS_STEP_BARRIER),
              self->shown->n_phases);
}

/* A cell of local memory stands for the work-item that filled it. */
static void
on_picked (ClsLocalView *self, gint64 index, ClsHeatmapView *view)
{
  ClsBoard *board = cls_board_view_get_board (self);

  for (guint i = 0;
       self->shown != NULL && !cls_job_is_busy (self->rebuilding) && i < cls_board_get_length (board); i++)
    if (cls_pane_get_view (cls_board_get_child (board, i)) != view)
      cls_heatmap_view_set_cursor (cls_pane_get_view (cls_board_get_child (board, i)), NULL);
    else
      {
        const ClsMemory memory = get_memory (self->shown, i);
        const ClsAccess *access =
            cls_local_find_access (&memory, self->shown->trace, get_phase (self), index);

        if (access != NULL)
          cls_selection_select_work_item (cls_view_get_selection (self), access->launch, &access->work_item);
      }
}

static void
update_scrubber (ClsLocalView *self, const Moment *moment)
{
  const guint n_barriers = moment->group->n_phases - 1;
  ClsScrubber *scrubber = cls_board_view_get_scrubber (self);
  g_autofree char *caption = NULL;

  if (moment->phase < n_barriers)
    caption = g_strdup_printf (_ ("Up to barrier %u of %u"), moment->phase + 1, n_barriers);
  else
    caption = g_strdup (moment->phase > n_barriers ? _ ("At the end")
                        : n_barriers > 0           ? _ ("After that barrier")
                                                   : _ ("With no barrier"));
  cls_scrubber_set_length (scrubber, moment->group->n_phases);
  cls_scrubber_set_caption (scrubber, caption);
  gtk_widget_show (GTK_WIDGET (scrubber));
}

static void
on_rebuilt (gpointer owner, gpointer data, G_GNUC_UNUSED const GError *error)
{
  ClsLocalView *self = owner;
  const Moment *moment = data;
  const Group *group = moment->group;
  ClsBoard *board = cls_board_view_get_board (self);
  g_autofree char *id =
      cls_run_format_work_item (group->report->run, group->focus.launch, &group->focus.work_item);

  cls_board_truncate (board, moment->layers->len);
  for (guint i = 0; i < moment->layers->len; i++)
    {
      const ClsLayer *layer = moment->layers->pdata[i];
      g_autofree char *subtitle = g_strdup_printf (_ ("%s in group %s"), layer->shape, id);
      ClsPane *pane = i < cls_board_get_length (board) ? cls_board_get_child (board, i) : cls_pane_new ();

      if (i == cls_board_get_length (board))
        {
          cls_board_append (board, pane, cls_pane_get_view (pane));
          g_signal_connect_swapped (cls_pane_get_view (pane), "picked", G_CALLBACK (on_picked), self);
        }
      cls_pane_set_title (pane, layer->name, subtitle);
      cls_heatmap_view_show (cls_pane_get_view (pane), layer, 0);
      cls_heatmap_view_set_marks (cls_pane_get_view (pane), NULL, moment->marks->pdata[i], CLS_STEP_ALL);
    }
  cls_board_view_set_notice (
      self, group->trace->is_cut
                ? _ ("The group makes more accesses than can be kept, so its last ones are missing.")
                : NULL);
  update_scrubber (self, moment);
}

static void
show_moment (ClsView *view)
{
  ClsLocalView *self = CLS_LOCAL_VIEW (view);
  const ClsAnswer *answer = cls_inspection_get_answer (cls_view_get_inspection (self));
  Moment *moment;

  if (self->shown == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  moment = g_new (Moment, 1);
  *moment = (Moment){
    .group = g_atomic_rc_box_acquire (self->shown),
    .phase = get_phase (self),
    .has_work_item = answer != NULL && answer->has_work_item,
    .work_item = answer != NULL ? answer->work_item : (ClsWorkItem){ { 0 } },
    .layers = g_ptr_array_new_with_free_func ((GDestroyNotify) cls_layer_unref),
    .marks = g_ptr_array_new_with_free_func ((GDestroyNotify) cls_marks_unref),
  };
  cls_job_queue (self->rebuilding, _ ("Drawing"), rebuild, on_rebuilt, moment, free_moment);
}

static void
show_nothing (ClsLocalView *self, const char *reason)
{
  cls_job_cancel (self->rebuilding);
  g_clear_pointer (&self->shown, release_group);
  cls_board_truncate (cls_board_view_get_board (self), 0);
  cls_board_view_set_notice (self, reason);
  gtk_widget_hide (GTK_WIDGET (cls_board_view_get_scrubber (self)));
}

static gboolean
trace_group (gpointer data, const ClsJobContext *context, GError **error)
{
  Group *group = data;

  group->trace =
      cls_engine_trace (group->engine, group->report->run, &group->focus, context->cancellable, error);
  group->n_phases = group->trace != NULL ? cls_local_count_phases (group->trace) : 0;
  return group->trace != NULL;
}

static void
on_traced (gpointer owner, gpointer group, const GError *error)
{
  ClsLocalView *self = owner;

  if (group != self->wanted)
    return;
  if (error != NULL)
    {
      show_nothing (self, error->message);
      return;
    }
  g_clear_pointer (&self->shown, release_group);
  self->shown = g_atomic_rc_box_acquire (group);
  show_moment (CLS_VIEW (self));
}

static ClsFocus
find_group_on_view (ClsInspection *inspection)
{
  const ClsAnswer *answer = cls_inspection_get_answer (inspection);
  ClsFocus focus = { .kind = CLS_FOCUS_GROUP, .launch = (int) cls_inspection_get_launch (inspection) };

  if (answer == NULL || (int) answer->launch != focus.launch)
    return focus;
  if (answer->topic.kind == CLS_TOPIC_GROUP)
    focus.work_item = answer->topic.work_item;
  else if (answer->has_work_item)
    cls_run_split_work_item (cls_answer_get_run (answer), answer->launch, &answer->work_item,
                             &focus.work_item, NULL);
  return focus;
}

static void
on_answered (ClsView *view)
{
  ClsLocalView *self = CLS_LOCAL_VIEW (view);
  ClsInspection *inspection = cls_view_get_inspection (self);
  const ClsReport *report = inspection != NULL ? cls_inspection_get_report (inspection) : NULL;
  ClsFocus focus;

  if (report == NULL || !cls_inspection_get_has_local_memory (inspection))
    {
      g_clear_pointer (&self->wanted, release_group);
      show_nothing (self, report == NULL           ? _ ("Local memory shows here after a run.")
                          : report->run->is_traced ? _ ("This kernel uses no local memory.")
                                                   : _ ("This run was not traced."));
      return;
    }
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  focus = find_group_on_view (inspection);
  if (self->wanted != NULL && self->wanted->report->run == report->run
      && self->wanted->focus.launch == focus.launch
      && cls_work_items_match (&self->wanted->focus.work_item, &focus.work_item))
    {
      show_moment (view);
      return;
    }

  g_clear_pointer (&self->wanted, release_group);
  self->wanted = g_atomic_rc_box_new (Group);
  *self->wanted = (Group){ .engine = cls_engine_ref (cls_inspection_get_engine (inspection)),
                           .report = cls_report_ref (report),
                           .focus = focus };
  cls_job_queue (self->tracing, _ ("Tracing the group"), trace_group, on_traced,
                 g_atomic_rc_box_acquire (self->wanted), release_group);
}

static void
step_barrier (GtkWidget *widget, const char *action, G_GNUC_UNUSED GVariant *parameter)
{
  cls_scrubber_move (cls_board_view_get_scrubber (widget),
                     g_str_equal (action, "local.next-barrier") ? 1 : -1);
}

static void
cls_local_view_dispose (GObject *object)
{
  ClsLocalView *self = CLS_LOCAL_VIEW (object);

  cls_job_clear (&self->tracing);
  cls_job_clear (&self->rebuilding);
  g_clear_pointer (&self->wanted, release_group);
  g_clear_pointer (&self->shown, release_group);
  G_OBJECT_CLASS (cls_local_view_parent_class)->dispose (object);
}

static void
cls_local_view_class_init (ClsLocalViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = cls_local_view_dispose;
  CLS_VIEW_CLASS (klass)->answered = on_answered;
  CLS_VIEW_CLASS (klass)->stepped = show_moment;
  cls_widget_class_install_command (GTK_WIDGET_CLASS (klass), "local.next-barrier", step_barrier,
                                    "bracketright");
  cls_widget_class_install_command (GTK_WIDGET_CLASS (klass), "local.previous-barrier", step_barrier,
                                    "bracketleft");
}

static void
cls_local_view_init (ClsLocalView *self)
{
  self->tracing = cls_job_new (self);
  self->rebuilding = cls_job_new (self);
  cls_scrubber_set_step (cls_board_view_get_scrubber (self), CLS_STEP_BARRIER);
  g_signal_connect_after (self, "map", G_CALLBACK (on_answered), NULL);
}
