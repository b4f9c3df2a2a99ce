#include "device/cls-traced-run.h"

#include "device/cls-pass.h"

/* For the build of the kernel with its loops cut short, and its run. */
#define LOOP_SEARCH_SECONDS 8

/* An untraced launch is compiled by its first run, which is not the kernel's own time. */
#define UNTRACED_GRACE 5

static void
note_omissions (const ClsPass *pass, ClsLaunchRun *result)
{
  const ClsStateHeader *header = &pass->launch.header;

  if (!cls_device_has_extension (pass->session->device, "cl_khr_int64_base_atomics"))
    cls_launch_run_omit (result,
                         "races were not looked for, because the device lacks cl_khr_int64_base_atomics");
  if (pass->plan->lacks_histories)
    cls_launch_run_omit (result,
                         "who wrote each cell, and reads of cells never set, were not followed, because "
                         "that would not fit in the device's memory");
  if (pass->launch.lacks_buffer_shadows)
    cls_launch_run_omit (
        result, "races on buffers were not looked for, because that would not fit in the device's memory");
  if (header->shadowed_groups < pass->launch.n_groups)
    cls_launch_run_omit (result,
                         "local memory was checked for races and unset cells in the first %u of %zu groups "
                         "only, to save memory",
                         header->shadowed_groups, pass->launch.n_groups);
  if (header->lost_epochs)
    cls_launch_run_omit (result, "races were not looked for after a work-item's first %u barriers",
                         CLS_EPOCH_MASK);
  if (header->lost_offences || header->n_samples > CLS_N_SAMPLES)
    cls_launch_run_omit (result, "the launch went wrong in more places than could be recorded");
}

static gboolean
read_buffers (ClsPass *pass, ClsRun *run, guint n_launches, GError **error)
{
  for (guint i = 0; i < run->kase->buffers->len; i++)
    {
      const ClsBufferPlan *cells = &pass->plan->buffers[i];
      ClsBufferRun *buffer = &run->buffers[i];

      buffer->is_opaque = cells->is_opaque;
      if (cls_run_may_write (run, n_launches, i) && !cls_session_download (pass->session, run, i, error))
        return FALSE;
      if (cells->history == 0)
        continue;
      buffer->cell_size = (gsize) 1 << cells->cell_shift;
      buffer->has_unset = cells->has_unset;
      buffer->history = cls_pass_read_words (pass, cells->history, cells->n_cells, error);
      if (buffer->history == NULL)
        return FALSE;
    }
  return TRUE;
}

static gboolean
check (ClsSession *session, ClsRun *run, guint n_launches, const ClsRunOptions *options, GError **error)
{
  g_autoptr (ClsPass) pass = cls_pass_new (session, run, n_launches, CLS_PASS_CHECK, NULL, error);
  g_autoptr (GError) failure = NULL;

  if (pass == NULL)
    return FALSE;
  for (guint i = 0; i < n_launches && failure == NULL; i++)
    {
      ClsLaunchRun *result = &run->launches[i];

      cls_progress_report (&options->progress, (double) i / n_launches,
                           cls_case_get_launch (run->kase, i)->label);
      pass->timeout = options->timeout + (result->is_traced || options->timeout < 0 ? 0 : UNTRACED_GRACE);
      if (cls_pass_launch (pass, i, &failure) && cls_pass_read_offences (pass, result->offences, &failure))
        {
          result->status = CLS_LAUNCH_DONE;
          result->seconds = pass->seconds;
          if (result->is_traced)
            note_omissions (pass, result);
        }
      else if (!cls_launch_run_fail (result, session, failure, error))
        return FALSE;
    }

  run->output = session->worker != NULL ? cls_worker_take_output (session->worker) : NULL;
  return session->worker == NULL || !cls_worker_is_alive (session->worker)
         || read_buffers (pass, run, n_launches, error);
}

/* Replays up to @last, which is built with @flags. Gives an array of offences for each launch, or NULL. */
static GPtrArray *
replay (ClsSession *session, const ClsRun *run, guint last, guint kind, ClsBuildFlags flags, double timeout)
{
  g_autoptr (ClsPass) pass = cls_pass_new (session, run, last + 1, kind, NULL, NULL);
  g_autoptr (GPtrArray) offences = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint i = 0; pass != NULL && i <= last; i++)
    {
      pass->timeout = timeout;
      pass->build_flags = i == last ? flags : 0;
      g_ptr_array_add (offences, cls_offence_array_new ());
      if (!cls_pass_launch (pass, i, NULL) || !cls_pass_read_offences (pass, offences->pdata[i], NULL))
        return NULL;
    }
  return pass != NULL ? g_steal_pointer (&offences) : NULL;
}

static gboolean
is_race_of_writes (const ClsLaunchRun *launch, const ClsOffence *offence)
{
  return offence->kind == CLS_OFFENCE_RACE
         && cls_program_get_site (launch->program, offence->site)->kind == CLS_SITE_WRITE
         && cls_program_get_site (launch->program, offence->other_site)->kind == CLS_SITE_WRITE;
}

static gboolean
values_differ (const ClsOffence *race, const GArray *differences)
{
  for (guint i = 0; i < differences->len; i++)
    {
      const ClsOffence *difference = &g_array_index (differences, ClsOffence, i);

      if (difference->kind == CLS_OFFENCE_RACE
          && (difference->site == race->site || (int) difference->site == race->other_site))
        return TRUE;
    }
  return FALSE;
}

/* A shadow word has no room for both a site and a value, so values take a pass of their own. */
static void
find_harmless_races (ClsSession *session, ClsRun *run, guint n_launches, double timeout)
{
  g_autoptr (GPtrArray) differences = NULL;
  int last = -1;

  for (guint i = 0; i < n_launches; i++)
    for (guint k = 0; k < run->launches[i].offences->len; k++)
      if (is_race_of_writes (&run->launches[i], &g_array_index (run->launches[i].offences, ClsOffence, k)))
        last = (int) i;
  if (last >= 0)
    differences = replay (session, run, last, CLS_PASS_VALUES, 0, timeout);

  for (guint i = 0; differences != NULL && i < differences->len; i++)
    for (guint k = 0; k < run->launches[i].offences->len; k++)
      {
        ClsOffence *offence = &g_array_index (run->launches[i].offences, ClsOffence, k);

        offence->same_value =
            is_race_of_writes (&run->launches[i], offence) && !values_differ (offence, differences->pdata[i]);
      }
}

/* A killed kernel tells nothing, so it runs again with its loops cut short. That also shows what it read
 * out of bounds, which is often why a loop does not end. Other offences may come of the cutting. */
static void
find_endless_loop (ClsSession *session, ClsRun *run, guint launch)
{
  g_autoptr (GPtrArray) offences =
      replay (session, run, launch, CLS_PASS_CHECK, CLS_BUILD_FUELLED, LOOP_SEARCH_SECONDS);
  const GArray *found = offences != NULL ? offences->pdata[launch] : NULL;

  for (guint i = 0; found != NULL && i < found->len; i++)
    {
      ClsOffence offence = g_array_index (found, ClsOffence, i);

      if (offence.kind == CLS_OFFENCE_ENDLESS || offence.kind == CLS_OFFENCE_OUT_OF_BOUNDS)
        {
          g_array_ref (offence.samples);
          g_array_append_val (run->launches[launch].offences, offence);
        }
    }
}

gboolean
cls_traced_run (ClsSession *session, ClsRun *run, guint n_launches, const ClsRunOptions *options,
                GError **error)
{
  int failed;

  if (!cls_pass_rehearse (session, run, &n_launches, error))
    return FALSE;
  if (n_launches == 0)
    return TRUE;
  if (!check (session, run, n_launches, options, error))
    return FALSE;
  if (options->hasty)
    return TRUE;

  find_harmless_races (session, run, n_launches, options->timeout);
  failed = cls_run_find_failure (run);
  if (failed >= 0 && run->launches[failed].status == CLS_LAUNCH_TIMEOUT && run->launches[failed].is_traced)
    {
      cls_progress_report (&options->progress, 1, "Looking for an endless loop");
      find_endless_loop (session, run, failed);
    }
  return !g_cancellable_set_error_if_cancelled (session->cancellable, error);
}
