/* A launch's form is its kernel, sizes and scalar arguments; its data is all the rest. A launch with the form
 * and data of an earlier one needs no check. Every other one gets a check while the time for repeats lasts,
 * and an entry of its own if its form or its findings are new. */
#include "capture/cls-launch-list.h"

#include "capture/cls-api-errors.h"
#include "capture/cls-host-mistakes.h"
#include "capture/cls-inference.h"
#include "capture/cls-launch-check.h"

#define MAX_ENTRIES_PER_KERNEL 16
#define N_ALWAYS_CHECKED 4

/* Some is there from the start, and the rest is spread over the program. */
#define EARLY_REPEAT_SECONDS 10.0
#define SPREAD_REPEAT_SECONDS 25.0

/* The launches of one kernel of one build. */
typedef struct
{
  const ClsRecordedLaunch *last;
  guint n_entries, n_checked;
  int entry;                       /* the latest */
  guint64 n_other_data, n_skipped; /* not traced, though their data or their form is new */
  guint64 first_other_data, first_skipped;
} Series;

struct ClsLaunchList
{
  ClsReview *review;
  ClsWishes *wishes;
  GHashTable *series_by_name;
  GPtrArray *series;
  GHashTable *entries_by_form, *checked_data; /* both to an entry's place */
  gboolean needs_replay;                      /* some launches came without contents */
  double repeat_seconds;
};

static Series *
ensure_series (ClsLaunchList *self, const ClsRecordedKernel *kernel)
{
  g_autofree char *name = g_strdup_printf ("%p %s", kernel->build, kernel->name);
  Series *series = g_hash_table_lookup (self->series_by_name, name);

  if (series == NULL)
    {
      series = g_new0 (Series, 1);
      series->entry = -1;
      g_ptr_array_add (self->series, series);
      g_hash_table_insert (self->series_by_name, g_steal_pointer (&name), series);
    }
  return series;
}

ClsLaunchList *
cls_launch_list_new (ClsReview *review, ClsWishes *wishes)
{
  ClsLaunchList *self = g_new (ClsLaunchList, 1);

  *self = (ClsLaunchList){
    .review = review,
    .wishes = wishes,
    .series_by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .series = g_ptr_array_new_with_free_func (g_free),
    .entries_by_form = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .checked_data = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
  };
  for (guint i = 0; i < review->recording->launches->len; i++)
    {
      const ClsRecordedLaunch *launch = review->recording->launches->pdata[i];

      if (launch->kernel != NULL && launch->keeping != CLS_KEEP_NOTHING)
        ensure_series (self, launch->kernel)->last = launch;
      self->needs_replay |= launch->keeping == CLS_KEEP_ARGUMENTS;
    }
  return self;
}

void
cls_launch_list_free (ClsLaunchList *self)
{
  g_hash_table_unref (self->series_by_name);
  g_ptr_array_unref (self->series);
  g_hash_table_unref (self->entries_by_form);
  g_hash_table_unref (self->checked_data);
  g_free (self);
}

static char *
describe_form (const Series *series, const ClsRecordedLaunch *launch)
{
  const ClsRange *ranges[] = { &launch->global, &launch->local, &launch->offset };
  GString *form = g_string_new (NULL);

  g_string_printf (form, "%p %d %d", series, launch->status, launch->is_task);
  for (gsize i = 0; i < G_N_ELEMENTS (ranges); i++)
    g_string_append_printf (form, " %zu,%zu,%zu", ranges[i]->size[0], ranges[i]->size[1], ranges[i]->size[2]);
  for (guint i = 0; i < launch->arguments->len; i++)
    {
      const ClsRecordedArgument *argument = cls_recorded_launch_get_argument (launch, i);
      guint first = 0;

      while (cls_recorded_launch_get_argument (launch, first)->buffer != argument->buffer)
        first++;
      if (argument->buffer != NULL)
        g_string_append_printf (form, " %u:%zu:%" G_GUINT64_FORMAT ":%d", first, argument->buffer->size,
                                argument->buffer->flags, argument->was_released);
      else
        g_string_append_printf (form, " %d:%zu:%s", argument->passing, argument->size,
                                argument->hexadecimal != NULL ? argument->hexadecimal : "");
    }
  return g_string_free (form, FALSE);
}

/* NULL where the contents were not recorded. It names the buffers themselves, so that a launch which is like
 * an earlier one also sets no byte that is not set already. */
static char *
describe_data (const char *form, const ClsRecordedLaunch *launch)
{
  g_autoptr (GString) data = g_string_new (form);

  for (guint i = 0; i < launch->arguments->len; i++)
    {
      const ClsRecordedBuffer *buffer = cls_recorded_launch_get_argument (launch, i)->buffer;
      const char *hash =
          buffer != NULL && launch->contents != NULL ? g_hash_table_lookup (launch->contents, buffer) : NULL;

      if (buffer != NULL && hash == NULL)
        return NULL;
      if (buffer != NULL)
        g_string_append_printf (data, " %u=%s", buffer->id, hash);
    }
  return g_string_free (g_steal_pointer (&data), FALSE);
}

static int
find_entry (GHashTable *table, const char *key)
{
  gpointer entry;

  return key != NULL && g_hash_table_lookup_extended (table, key, NULL, &entry) ? GPOINTER_TO_INT (entry)
                                                                                : -1;
}

static void
note_entry (GHashTable *table, const char *key, int entry)
{
  if (key != NULL && !g_hash_table_contains (table, key))
    g_hash_table_insert (table, g_strdup (key), GINT_TO_POINTER (entry));
}

static int
add_entry (ClsLaunchList *self, Series *series, const ClsRecordedLaunch *launch, const ClsCase *kase,
           GError **error)
{
  series->n_entries++;
  return series->entry = cls_review_add_entry (self->review, launch->kernel->name, launch, kase, error);
}

/* Counts @launch in @entry, with its refusal if there was one. */
static void
count_launch (ClsLaunchList *self, const ClsEvent *event, int entry, gboolean was_checked)
{
  if (entry >= 0)
    {
      cls_review_get_entry (self->review, entry)->count++;
      cls_review_get_entry (self->review, entry)->n_checked += was_checked;
    }
  if (event->launch->status != 0)
    cls_review_add_finding (self->review, cls_api_error_new (event->function, event->launch->status, NULL),
                            entry, NULL);
}

static gboolean
add_untraced (ClsLaunchList *self, Series *series, const ClsEvent *event, const char *obstacle,
              GError **error)
{
  const ClsRecordedLaunch *launch = event->launch;

  if (series->entry < 0 || cls_review_get_entry (self->review, series->entry)->case_path != NULL)
    {
      if (add_entry (self, series, launch, NULL, error) < 0)
        return FALSE;
      cls_review_get_entry (self->review, series->entry)->verdict = CLS_MARK_UNCHECKED;
    }
  count_launch (self, event, series->entry, FALSE);
  if (launch->status != 0)
    return TRUE;

  cls_review_add_finding (self->review,
                          cls_finding_new (CLS_KIND_UNTRACED, CLS_SEVERITY_WARNING, "%s was not checked: %s.",
                                           launch->kernel->name, obstacle),
                          series->entry, NULL);
  cls_launch_assume_writes (self->review, launch);
  return TRUE;
}

/* The host's mistake is known already, so the case is saved for a look, and not run. */
static gboolean
add_unsound (ClsLaunchList *self, Series *series, const ClsEvent *event, ClsLaunchCase *launch,
             const char *form, GError **error)
{
  int entry =
      series->n_entries < MAX_ENTRIES_PER_KERNEL ? find_entry (self->entries_by_form, form) : series->entry;

  cls_infer_layouts (self->review, launch, NULL);
  if (entry < 0 && (entry = add_entry (self, series, event->launch, launch->kase, error)) < 0)
    return FALSE;
  note_entry (self->entries_by_form, form, entry);
  cls_report_arguments (self->review, event->launch, entry);
  count_launch (self, event, entry, FALSE);
  if (event->launch->status == 0)
    cls_launch_assume_writes (self->review, event->launch);
  return TRUE;
}

/* The entry that a launch with @report folds into, or -1 where it deserves its own. */
static int
choose_entry (const ClsLaunchList *self, const Series *series, const ClsRecordedLaunch *launch,
              const char *form, const ClsReport *report)
{
  int entry = find_entry (self->entries_by_form, form);

  if (cls_wishes_concern (self->wishes, launch) || (entry < 0 && series->n_entries < MAX_ENTRIES_PER_KERNEL))
    return -1;
  entry = entry >= 0 ? entry : series->entry;
  for (guint i = report->findings->len; i-- > 0;)
    {
      const ClsFinding *finding = cls_report_get_finding (report, i);

      if (finding->severity != CLS_SEVERITY_NOTE
          && (entry = cls_review_find_like (self->review, finding, launch->kernel)) < 0)
        return -1;
    }
  return entry;
}

static gboolean
trace_launch (ClsLaunchList *self, Series *series, const ClsEvent *event, ClsLaunchCase *launch,
              const char *form, const char *data, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (ClsReport) first = cls_launch_check_quickly (self->review, self->wishes, launch, &failure);

  if (g_cancellable_set_error_if_cancelled (self->review->cancellable, error))
    return FALSE;
  if (first == NULL)
    return add_untraced (self, series, event, failure->message, error);

  g_autoptr (ClsReport) report = cls_launch_temper (self->review, launch, first);
  int entry = choose_entry (self, series, event->launch, form, report);

  if (entry < 0)
    {
      g_autoptr (ClsReport) full = cls_launch_check_fully (self->review, self->wishes, launch, first, error);

      if (full == NULL || (entry = add_entry (self, series, event->launch, launch->kase, error)) < 0)
        return FALSE;
      cls_report_unref (report);
      report = cls_launch_temper (self->review, launch, full);
    }

  for (guint i = 0; i < report->findings->len; i++)
    cls_review_add_finding (self->review, cls_finding_copy (cls_report_get_finding (report, i)), entry,
                            event->launch->kernel->build);
  series->n_checked++;
  note_entry (self->entries_by_form, form, entry);
  note_entry (self->checked_data, data, entry);
  count_launch (self, event, entry, TRUE);

  if (event->launch->status != 0)
    return TRUE;
  if (cls_run_find_failure (report->run) < 0 && report->run->launches[0].is_traced)
    cls_launch_case_apply (launch, self->review, report->run, entry, self->needs_replay);
  else
    cls_launch_assume_writes (self->review, event->launch);
  return TRUE;
}

static gboolean
check_launch (ClsLaunchList *self, Series *series, const ClsEvent *event, const char *form, const char *data,
              GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (ClsLaunchCase) launch = cls_launch_case_new (self->review, event->launch, &failure);

  if (launch == NULL)
    return add_untraced (self, series, event, failure->message, error);
  if (!cls_launch_has_sound_arguments (event->launch, launch->kernel))
    return add_unsound (self, series, event, launch, form, error);
  return trace_launch (self, series, event, launch, form, data, error);
}

static void
skip_launch (ClsLaunchList *self, Series *series, const ClsEvent *event, int entry)
{
  const ClsRecordedLaunch *launch = event->launch;

  if (entry >= 0 && series->n_other_data++ == 0)
    series->first_other_data = launch->number;
  if (entry < 0 && series->n_skipped++ == 0)
    series->first_skipped = launch->number;
  count_launch (self, event, entry >= 0 ? entry : series->entry, FALSE);
  if (launch->status == 0)
    cls_launch_assume_writes (self->review, launch);
}

/* Mistakes gather at a loop's ends, so those are checked whatever the time. */
static gboolean
is_due (const ClsLaunchList *self, const Series *series, const ClsRecordedLaunch *launch, gboolean is_new)
{
  const double progress = (double) self->review->position / self->review->recording->events->len;

  if (cls_wishes_concern (self->wishes, launch))
    return TRUE;
  return is_new
         && (series->n_checked < N_ALWAYS_CHECKED || launch == series->last
             || self->repeat_seconds < EARLY_REPEAT_SECONDS + SPREAD_REPEAT_SECONDS * progress);
}

gboolean
cls_launch_list_add (ClsLaunchList *self, const ClsEvent *event, GError **error)
{
  const ClsRecordedLaunch *launch = event->launch;

  if (launch->kernel == NULL || launch->keeping == CLS_KEEP_NOTHING)
    {
      count_launch (self, event, -1, FALSE);
      if (launch->status == 0)
        cls_launch_assume_writes (self->review, launch);
      return TRUE;
    }

  Series *series = ensure_series (self, launch->kernel);
  g_autofree char *obstacle = cls_launch_find_obstacle (self->review, launch);

  cls_launch_note_buffers (self->review, launch);
  if (obstacle != NULL)
    return add_untraced (self, series, event, obstacle, error);

  g_autofree char *form = describe_form (series, launch), *data = describe_data (form, launch);
  const int same_form = find_entry (self->entries_by_form, form),
            same_data = find_entry (self->checked_data, data);
  const gboolean is_repeat = series->n_checked >= N_ALWAYS_CHECKED;
  const double explained = self->review->explaining_seconds;
  g_autoptr (GTimer) timer = g_timer_new ();

  if (is_due (self, series, launch, same_data < 0 && (same_form < 0 || data != NULL)))
    {
      if (!check_launch (self, series, event, form, data, error))
        return FALSE;
    }
  else if (same_data >= 0)
    count_launch (self, event, same_data, TRUE);
  else
    skip_launch (self, series, event, same_form);

  if (is_repeat)
    self->repeat_seconds += g_timer_elapsed (timer, NULL) - (self->review->explaining_seconds - explained);
  return TRUE;
}

static void
report_omission (ClsReview *review, const Series *series, ClsSeverity severity, guint64 count, guint64 first,
                 const char *why)
{
  ClsFinding *finding = cls_finding_new (CLS_KIND_UNTRACED, severity,
                                         "%" G_GUINT64_FORMAT " of the launches of %s %s not traced: %s.",
                                         count, series->last->kernel->name, count == 1 ? "was" : "were", why);

  finding->fix = g_strdup_printf (
      "To check more of them, capture a part at a time, as with --launches %" G_GUINT64_FORMAT
      "-%" G_GUINT64_FORMAT ".",
      first, MIN (first + 99, series->last->number));
  cls_review_add_finding (review, finding, -1, NULL);
}

void
cls_launch_list_report_omissions (const ClsLaunchList *self)
{
  for (guint i = 0; i < self->series->len; i++)
    {
      const Series *series = self->series->pdata[i];

      if (series->n_skipped > 0)
        report_omission (self->review, series, CLS_SEVERITY_WARNING, series->n_skipped, series->first_skipped,
                         "their arguments differ, and there was time for a sample only");
      if (series->n_other_data > 0)
        report_omission (self->review, series, CLS_SEVERITY_NOTE, series->n_other_data,
                         series->first_other_data,
                         "they repeat the sizes and arguments of one that was, perhaps on other data");
    }
}
