#include "cls-faults.h"

#define QUICK_SECONDS 0.3
#define MOST_ACCESSES 300000

struct ClsFaultFilter
{
  const ClsCase *kase;
  gboolean *padding_is_wrong; /* for each buffer */
};

gboolean
cls_memory_holds (const ClsMemory *self, const ClsAccess *access)
{
  return self->buffer >= 0 ? access->buffer == self->buffer
                           : access->launch == self->launch && access->object == self->object;
}

ClsTouch
cls_access_get_touch (const ClsAccess *access, gboolean is_faulty)
{
  return (access->is_write ? CLS_TOUCH_WRITE : CLS_TOUCH_READ) | (is_faulty ? CLS_TOUCH_FAULT : 0);
}

gboolean
cls_run_is_quick (const ClsRun *run)
{
  return cls_run_get_seconds (run) < QUICK_SECONDS;
}

static gboolean
blames_padding (const ClsFinding *finding)
{
  return finding->kind == CLS_KIND_PADDING_ACCESS && finding->severity == CLS_SEVERITY_ERROR
         && finding->buffer >= 0;
}

gboolean
cls_faults_exist (const ClsReport *report)
{
  for (guint i = 0; i < report->findings->len; i++)
    if (cls_report_get_finding (report, i)->kind == CLS_KIND_OUT_OF_BOUNDS
        || blames_padding (cls_report_get_finding (report, i)))
      return TRUE;
  return FALSE;
}

ClsFaultFilter *
cls_fault_filter_new (const ClsReport *report)
{
  ClsFaultFilter *self = g_new (ClsFaultFilter, 1);

  self->kase = report->run->kase;
  self->padding_is_wrong = g_new0 (gboolean, self->kase->buffers->len);
  for (guint i = 0; i < report->findings->len; i++)
    if (blames_padding (cls_report_get_finding (report, i)))
      self->padding_is_wrong[cls_report_get_finding (report, i)->buffer] = TRUE;
  return self;
}

void
cls_fault_filter_free (ClsFaultFilter *self)
{
  g_free (self->padding_is_wrong);
  g_free (self);
}

gboolean
cls_fault_filter_matches (const ClsFaultFilter *self, const ClsAccess *access)
{
  gint64 row, column;

  return access->is_outside
         || (access->buffer >= 0 && self->padding_is_wrong[access->buffer]
             && cls_layout_locate (&cls_case_get_buffer (self->kase, access->buffer)->layout, access->index,
                                   &row, &column)
                    == CLS_PLACE_PADDING);
}

/* @access stands for the offence, and lacks only its index. */
typedef void Visitor (const ClsOffence *offence, const ClsAccess *access, gint64 element_size,
                      gpointer user_data);

static void
visit_strays (const ClsReport *report, Visitor *visit, gpointer user_data)
{
  const ClsRun *run = report->run;
  g_autoptr (ClsFaultFilter) filter = cls_fault_filter_new (report);

  for (guint launch = 0; launch < run->kase->launches->len; launch++)
    for (guint i = 0; run->launches[launch].offences != NULL && i < run->launches[launch].offences->len; i++)
      {
        const ClsOffence *offence = &g_array_index (run->launches[launch].offences, ClsOffence, i);
        ClsAccess access = { .launch = launch, .object = offence->object };
        ClsLayout layout;

        if (offence->object < 0
            || (offence->kind != CLS_OFFENCE_OUT_OF_BOUNDS && offence->kind != CLS_OFFENCE_PADDING))
          continue;
        access.buffer = cls_run_find_buffer (run, launch, offence->object);
        if (offence->kind == CLS_OFFENCE_PADDING
            && (access.buffer < 0 || !filter->padding_is_wrong[access.buffer]))
          continue;

        access.is_write =
            cls_program_get_site (run->launches[launch].program, offence->site)->kind != CLS_SITE_READ;
        cls_run_describe_object (run, launch, offence->object, &access.type, &layout);
        visit (offence, &access, (gint64) cls_type_get_size (access.type), user_data);
      }
}

static gint64
offset_to_index (gint64 offset, gint64 element_size)
{
  return offset / element_size - (offset % element_size < 0);
}

typedef struct
{
  const ClsMemory *memory;
  gint64 low, high;
} Reach;

static void
widen_reach (const ClsOffence *offence, const ClsAccess *access, gint64 element_size, gpointer user_data)
{
  Reach *reach = user_data;

  if (!cls_memory_holds (reach->memory, access))
    return;
  reach->low = MIN (reach->low, offset_to_index (offence->min_offset, element_size));
  reach->high = MAX (reach->high, offset_to_index (offence->max_offset, element_size));
}

void
cls_faults_find_reach (const ClsReport *report, const ClsMemory *memory, gint64 *low, gint64 *high)
{
  Reach reach = { memory, *low, *high };

  visit_strays (report, widen_reach, &reach);
  *low = reach.low;
  *high = reach.high;
}

static void
mark (GPtrArray *marks, const ClsAccess *access, gint64 index)
{
  if (access->buffer >= 0)
    cls_marks_add (marks->pdata[access->buffer], index, cls_access_get_touch (access, TRUE), 0);
}

static void
mark_samples (const ClsOffence *offence, const ClsAccess *access, gint64 element_size, gpointer marks)
{
  mark (marks, access, offset_to_index (offence->min_offset, element_size));
  mark (marks, access, offset_to_index (offence->max_offset, element_size));
  for (guint i = 0; i < offence->samples->len; i++)
    mark (marks, access,
          offset_to_index (g_array_index (offence->samples, ClsSample, i).offset, element_size));
}

GPtrArray *
cls_faults_collect (const ClsReport *report, ClsEngine *engine, GCancellable *cancellable)
{
  const ClsFocus everything = { .kind = CLS_FOCUS_ALL, .launch = CLS_EVERY_LAUNCH, .limit = MOST_ACCESSES };
  GPtrArray *marks = g_ptr_array_new_with_free_func ((GDestroyNotify) cls_marks_unref);
  g_autoptr (ClsFaultFilter) filter = cls_fault_filter_new (report);
  g_autoptr (ClsTrace) trace = NULL;

  for (guint buffer = 0; buffer < report->run->kase->buffers->len; buffer++)
    g_ptr_array_add (marks, cls_marks_new ());
  visit_strays (report, mark_samples, marks);

  /* Should the replay fail, the samples still show where the trouble is. */
  if (engine != NULL && cls_faults_exist (report) && cls_run_is_quick (report->run)
      && cls_run_find_failure (report->run) < 0)
    trace = cls_engine_trace (engine, report->run, &everything, cancellable, NULL);
  for (guint i = 0; trace != NULL && i < trace->accesses->len; i++)
    {
      const ClsAccess *access = &g_array_index (trace->accesses, ClsAccess, i);

      if (cls_fault_filter_matches (filter, access))
        mark (marks, access, access->index);
    }

  for (guint buffer = 0; buffer < marks->len; buffer++)
    cls_marks_seal (marks->pdata[buffer]);
  return marks;
}
