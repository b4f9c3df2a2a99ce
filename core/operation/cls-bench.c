#include "cls-bench.h"

#include "cls-peer.h"

#include <math.h>

/* In seconds: the longest single run of a variant that is not the default, the time to spend on the repeats
 * of a fast one, and when the peers have to be done. */
#define SLOWEST_RUN 0.5
#define REPEAT_TIME 0.15
#define DEADLINE 13

#define MIN_PATIENCE 1
#define SIZE_PATIENCE 60
#define FULL_PATIENCE 3600

/* Each repeat sends the data again, at about this many bytes a second. */
#define TRANSFER_RATE 8e9
#define MAX_REPEATS 20

#define FIRST_PROBE 128

/* The last time taken by a variant or a peer, from which the next is foreseen. */
typedef struct
{
  gsize size;
  double seconds;
  gboolean has_failed;
} Pace;

typedef struct
{
  const ClsBenchOptions *options;
  ClsEngine *engine;
  GCancellable *cancellable;
  ClsBench *bench;
  GTimer *timer;
  Pace *variant_paces, peer_paces[CLS_N_PEERS];
  guint n_steps, step;
} Session;

static double
foresee (const Session *self, const Pace *pace, gsize size)
{
  const ClsOperationKind operation = self->options->operation;
  const ClsType type = self->options->type;

  return pace->size == 0 ? 0
                         : pace->seconds * cls_workload_count_work (operation, type, size)
                               / cls_workload_count_work (operation, type, pace->size);
}

static void
start_step (Session *self, const char *title, gsize size)
{
  g_autofree char *step = g_strdup_printf ("%s, %zux%zu", title, size, size);

  cls_progress_report (&self->options->progress, (double) self->step++ / self->n_steps, step);
}

static void
skip (Session *self, const char *name, const char *title, gsize size, const char *reason)
{
  const ClsBenchSkip entry = { name, title, size, g_strdup (reason) };

  g_array_append_val (self->bench->skipped, entry);
}

static gboolean
skip_if_slow (Session *self, const char *name, const char *title, gsize size, double seconds)
{
  g_autofree char *reason = NULL;

  if (seconds <= SLOWEST_RUN || self->options->is_patient)
    return FALSE;

  reason = g_strdup_printf ("would take about %.0f s a run", ceil (seconds));
  skip (self, name, title, size, reason);
  return TRUE;
}

/* Times @variant on smaller matrices, until it is plain whether it can manage @size. */
static gboolean
probe (Session *self, const ClsVariant *variant, Pace *pace, gsize size, GError **error)
{
  for (gsize trial = MAX (FIRST_PROBE, 2 * pace->size); 2 * trial <= size; trial *= 2)
    {
      g_autoptr (ClsWorkload) workload = NULL;
      g_autoptr (ClsMatrix) result = NULL;

      /* Small runs are mostly overhead, and foretell nothing. */
      if (pace->size > 0
          && (foresee (self, pace, size) < SLOWEST_RUN / 8 || foresee (self, pace, trial) > SLOWEST_RUN / 4))
        break;

      workload =
          cls_workload_new (self->options->operation, self->options->type, trial, self->bench->device, error);
      if (workload == NULL)
        return FALSE;
      workload->request.variant = variant;
      result = cls_workload_run (workload, self->engine, 2, &pace->seconds, self->cancellable, error);
      if (result == NULL)
        return FALSE;
      pace->size = trial;
    }
  return TRUE;
}

static gboolean
record (Session *self, ClsWorkload *workload, const ClsMatrix *matrix, ClsBenchResult *result, Pace *pace,
        GError **error)
{
  if (!cls_workload_judge (workload, matrix, result, error))
    return FALSE;

  g_array_append_val (self->bench->results, *result);
  *pace = (Pace){ .size = result->size, .seconds = result->seconds };
  return TRUE;
}

static gboolean
time_variant (Session *self, ClsWorkload *workload, const ClsVariant *variant, Pace *pace, GError **error)
{
  const gboolean is_required = self->options->variant != NULL
                               || variant == cls_operation_find_variant (self->bench->operation, NULL, NULL);
  const double transfer = g_bytes_get_size (cls_matrix_get_bytes (workload->operands[0])) / TRANSFER_RATE;
  ClsBenchResult result = { .name = variant->name, .title = variant->title };
  g_autoptr (ClsMatrix) matrix = NULL;

  if (!probe (self, variant, pace, workload->size, error))
    return FALSE;

  const double foreseen = foresee (self, pace, workload->size);
  const double repeats = CLAMP (REPEAT_TIME / (foreseen + transfer), is_required ? 5 : 2, MAX_REPEATS);

  if (!is_required && skip_if_slow (self, variant->name, variant->title, workload->size, foreseen))
    return TRUE;

  workload->request.variant = variant;
  matrix = cls_workload_run (workload, self->engine, repeats, &result.seconds, self->cancellable, error);
  return matrix != NULL && record (self, workload, matrix, &result, pace, error);
}

static gboolean
time_variants (Session *self, ClsWorkload *workload, GError **error)
{
  const ClsOperation *operation = self->bench->operation;

  for (guint i = 0; i < operation->n_variants; i++)
    {
      const ClsVariant *variant = &operation->variants[i];
      g_autoptr (GError) failure = NULL;

      start_step (self, variant->title, workload->size);
      if ((self->options->variant != NULL && variant != self->options->variant)
          || time_variant (self, workload, variant, &self->variant_paces[i], &failure))
        continue;

      /* One variant may ask too much of a device that the others can use. */
      if (!g_error_matches (failure, CLS_ERROR, CLS_ERROR_UNSUPPORTED)
          && !g_error_matches (failure, CLS_ERROR, CLS_ERROR_LIMIT))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      skip (self, variant->name, variant->title, workload->size, failure->message);
    }
  return TRUE;
}

/* In seconds. Only the default ladder has a deadline, and only CLBlast could overrun it. */
static guint
get_patience (const Session *self, guint peer)
{
  const gboolean has_deadline = self->options->n_sizes == 0 && peer == CLS_PEER_CLBLAST;

  if (self->options->is_patient)
    return FULL_PATIENCE;
  return has_deadline ? MAX (DEADLINE - g_timer_elapsed (self->timer, NULL), MIN_PATIENCE) : SIZE_PATIENCE;
}

static gboolean
time_peer (Session *self, ClsWorkload *workload, guint index, GError **error)
{
  const ClsPeer *peer = cls_peer_get (index);
  ClsBenchResult result = { .name = peer->name, .title = peer->title, .is_peer = TRUE };
  Pace *pace = &self->peer_paces[index];
  g_autoptr (ClsMatrix) matrix = NULL;
  g_autoptr (GError) failure = NULL;
  g_autofree char *description = NULL;

  start_step (self, peer->title, workload->size);
  if (pace->has_failed)
    {
      if (pace->size > 0)
        skip (self, peer->name, peer->title, workload->size, "was not tried after failing at another size");
      return TRUE;
    }

  matrix = cls_peer_run (peer, workload, self->bench->device, get_patience (self, index), &result.seconds,
                         &description, self->cancellable, &failure);
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  if (matrix == NULL)
    {
      pace->has_failed = TRUE;
      skip (self, peer->name, peer->title, pace->size > 0 ? workload->size : 0, failure->message);
      return TRUE;
    }

  if (self->bench->host == NULL && *description != '\0')
    self->bench->host = g_steal_pointer (&description);
  return record (self, workload, matrix, &result, pace, error);
}

static gboolean
has_peer (const Session *self, guint index)
{
  return (cls_peer_get (index)->operations & 1 << self->options->operation) != 0
         && cls_type_is_float (self->options->type);
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  const ClsBenchResult *first = a, *second = b;

  return (first->size > second->size) - (first->size < second->size);
}

/* CLBlast goes last, since its first build alone can take all the time there is; and it starts with the
 * largest size, which tells the most. */
static gboolean
time_sizes (Session *self, const gsize *sizes, guint n_sizes, GError **error)
{
  g_autoptr (GPtrArray) waiting = g_ptr_array_new_with_free_func ((GDestroyNotify) cls_workload_free);

  for (guint i = 0; i < n_sizes; i++)
    {
      g_autoptr (ClsWorkload) workload = cls_workload_new (self->options->operation, self->options->type,
                                                           sizes[i], self->bench->device, error);

      if (workload == NULL || !time_variants (self, workload, error)
          || (has_peer (self, CLS_PEER_OPENBLAS) && !time_peer (self, workload, CLS_PEER_OPENBLAS, error)))
        return FALSE;
      if (has_peer (self, CLS_PEER_CLBLAST))
        g_ptr_array_add (waiting, g_steal_pointer (&workload));
    }

  for (guint i = waiting->len; i > 0; i--)
    if (!time_peer (self, waiting->pdata[i - 1], CLS_PEER_CLBLAST, error))
      return FALSE;

  g_array_sort (self->bench->results, compare_sizes);
  return TRUE;
}

static void
skip_clear (gpointer data)
{
  g_free (((ClsBenchSkip *) data)->reason);
}

static ClsBench *
bench_new (const ClsBenchOptions *options, const ClsDevice *device)
{
  ClsBench *self = g_new (ClsBench, 1);

  *self = (ClsBench){
    .operation = cls_operation_get (options->operation),
    .type = options->type,
    .device = device,
    .unit = cls_workload_get_unit (options->operation),
    .results = g_array_new (FALSE, FALSE, sizeof (ClsBenchResult)),
    .skipped = g_array_new (FALSE, FALSE, sizeof (ClsBenchSkip)),
  };
  g_array_set_clear_func (self->skipped, skip_clear);
  return self;
}

ClsBench *
cls_bench_run (ClsEngine *engine, const ClsBenchOptions *options, GCancellable *cancellable, GError **error)
{
  g_autoptr (ClsBench) bench = bench_new (options, cls_engine_get_device (engine));
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autofree Pace *paces = g_new0 (Pace, bench->operation->n_variants);
  const gsize largest = cls_workload_choose_size (options->operation, bench->device);
  const gsize ladder[] = { largest / 8, largest / 4, largest / 2, largest };
  const gsize *sizes = options->n_sizes > 0 ? options->sizes : ladder;
  const guint n_sizes = options->n_sizes > 0 ? options->n_sizes : G_N_ELEMENTS (ladder);
  Session session = {
    .options = options,
    .engine = engine,
    .cancellable = cancellable,
    .bench = bench,
    .timer = timer,
    .variant_paces = paces,
  };

  session.n_steps = n_sizes
                    * (bench->operation->n_variants + has_peer (&session, CLS_PEER_OPENBLAS)
                       + has_peer (&session, CLS_PEER_CLBLAST));
  if (!cls_operation_check_type (bench->operation, options->type, bench->device, error)
      || !time_sizes (&session, sizes, n_sizes, error))
    return NULL;
  return g_steal_pointer (&bench);
}

void
cls_bench_free (ClsBench *self)
{
  g_array_unref (self->results);
  g_array_unref (self->skipped);
  g_free (self->host);
  g_free (self);
}
