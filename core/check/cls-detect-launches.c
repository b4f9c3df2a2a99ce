/* Launches that could not be made or did not end, arguments that do not fit, and what went unchecked. */
#include "cls-detector.h"

#include <stdlib.h>

#define MAX_BUILD_ERRORS 5

static ClsFinding *
add (ClsReport *report, guint launch, const ClsLocation *location, ClsFinding *finding)
{
  const ClsLaunch *given = cls_case_get_launch (report->run->kase, launch);
  const ClsLocation whole_file = { cls_case_get_source (report->run->kase, given->source)->path, 0 };

  cls_finding_place (finding, report->run, launch, location != NULL ? location : &whole_file);
  g_ptr_array_add (report->findings, finding);
  return finding;
}

/* For a source that clang reads and the device does not: drivers write "FILE:LINE:COLUMN: " somewhere. */
static void
add_error_from_log (ClsReport *report, guint launch)
{
  const ClsLaunchRun *result = &report->run->launches[launch];
  const ClsCase *kase = report->run->kase;
  g_autoptr (GRegex) pattern = g_regex_new (
      "^(?=.*error).*?([^\\s:]*):(\\d+):\\d+[^:\\n]*: (?:error: )?(.*)$", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_auto (GStrv) parts =
      g_regex_match (pattern, result->message, 0, &match) ? g_match_info_fetch_all (match) : NULL;
  ClsLocation location = { cls_case_get_source (kase, cls_case_get_launch (kase, launch)->source)->path, 0 };

  if (parts != NULL)
    {
      const char *named = parts[1] + (g_str_has_prefix (parts[1], "./") ? 2 : 0);

      location.line = (int) strtol (parts[2], NULL, 10);
      if (g_hash_table_contains (result->program->files, named))
        location.file = named;
    }
  add (report, launch, &location,
       cls_finding_new (CLS_KIND_BUILD_ERROR, CLS_SEVERITY_ERROR, "the device does not build this: %s",
                        parts != NULL              ? parts[3]
                        : *result->message != '\0' ? result->message
                                                   : "it gave no reason"));
}

static void
add_build_errors (ClsReport *report, guint launch)
{
  const GArray *errors = report->run->launches[launch].program->errors;

  for (guint i = 0; i < MIN (errors->len, MAX_BUILD_ERRORS); i++)
    {
      const ClsDiagnostic *error = &g_array_index (errors, ClsDiagnostic, i);

      add (report, launch, &error->location,
           cls_finding_new (CLS_KIND_BUILD_ERROR, CLS_SEVERITY_ERROR, "%s", error->message));
    }
  if (errors->len == 0)
    add_error_from_log (report, launch);
}

static void
add_unknown_kernel (ClsReport *report, guint launch)
{
  const ClsProgram *program = report->run->launches[launch].program;
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < program->kernels->len; i++)
    g_string_append_printf (names, "%s%s",
                            i > 0                       ? ", "
                            : program->kernels->len > 1 ? "; its kernels are "
                                                        : "; its one kernel is ",
                            g_array_index (program->kernels, ClsKernel, i).name);
  if (program->kernels->len == 0 && program->errors->len == 0)
    g_string_append (names, ", nor any function marked __kernel");
  add (report, launch,
       program->kernels->len == 1 ? &g_array_index (program->kernels, ClsKernel, 0).location : NULL,
       cls_finding_new (CLS_KIND_UNKNOWN_KERNEL, CLS_SEVERITY_ERROR, "the source has no kernel named %s%s",
                        cls_case_get_launch (report->run->kase, launch)->kernel, names->str));
}

static const ClsOffence *
find_endless_loop (const GArray *offences)
{
  for (guint i = 0; i < offences->len; i++)
    if (g_array_index (offences, ClsOffence, i).kind == CLS_OFFENCE_ENDLESS)
      return &g_array_index (offences, ClsOffence, i);
  return NULL;
}

static void
add_timeout (ClsReport *report, guint launch)
{
  const ClsLaunchRun *result = &report->run->launches[launch];
  const ClsOffence *loop = find_endless_loop (result->offences);
  const ClsSample *sample = loop != NULL ? &g_array_index (loop->samples, ClsSample, 0) : NULL;
  g_autofree char *who =
      loop != NULL ? cls_run_format_work_item (report->run, launch, &sample->work_item) : NULL;
  ClsFinding *finding;

  if (loop == NULL)
    {
      add (report, launch, result->kernel != NULL ? &result->kernel->location : NULL,
           cls_finding_new (CLS_KIND_TIMEOUT, CLS_SEVERITY_ERROR, "the kernel was stopped, since %s",
                            result->message));
      return;
    }
  finding =
      add (report, launch, &cls_program_get_site (result->program, loop->site)->location,
           cls_finding_new (
               CLS_KIND_TIMEOUT, CLS_SEVERITY_ERROR,
               "the kernel was stopped, since %s; work-item %s was still in this loop after %" G_GINT64_FORMAT
               " turns",
               result->message, who, sample->offset));
  finding->offence = loop;
  finding->has_work_item = TRUE;
  finding->work_item = sample->work_item;
}

void
cls_detect_failed_launches (ClsReport *report)
{
  for (guint i = 0; i < report->run->kase->launches->len; i++)
    {
      const ClsLaunchRun *result = &report->run->launches[i];
      const ClsLocation *location = result->kernel != NULL ? &result->kernel->location : NULL;

      if (result->status == CLS_LAUNCH_BUILD_ERROR)
        add_build_errors (report, i);
      else if (result->status == CLS_LAUNCH_UNKNOWN_KERNEL)
        add_unknown_kernel (report, i);
      else if (result->status == CLS_LAUNCH_TIMEOUT)
        add_timeout (report, i);
      else if (result->status == CLS_LAUNCH_INVALID)
        add (report, i, location,
             cls_finding_new (CLS_KIND_INVALID_LAUNCH, CLS_SEVERITY_ERROR, "%s", result->message));
      else if (result->status == CLS_LAUNCH_CRASH)
        add (report, i, location,
             cls_finding_new (CLS_KIND_CRASH, CLS_SEVERITY_ERROR, "the launch did not come back: %s",
                              result->message));
      else if (result->status == CLS_LAUNCH_BAD_ARGUMENTS && result->mismatches->len == 0)
        add (report, i, location,
             cls_finding_new (CLS_KIND_ARGUMENT_MISMATCH, CLS_SEVERITY_ERROR,
                              "the driver refused the arguments: %s", result->message));
    }
}

static void
add_mismatch (ClsReport *report, guint launch, const ClsMismatch *mismatch, ClsSeverity severity)
{
  const ClsKernel *kernel = report->run->launches[launch].kernel;
  const ClsParameter *parameter = mismatch->parameter >= 0
                                      ? &g_array_index (kernel->parameters, ClsParameter, mismatch->parameter)
                                      : NULL;
  ClsFinding *finding = add (report, launch, parameter != NULL ? &parameter->location : &kernel->location,
                             cls_finding_new (CLS_KIND_ARGUMENT_MISMATCH, severity, "%s", mismatch->message));

  if (parameter == NULL)
    return;
  finding->object = parameter->object;
  finding->buffer = cls_run_find_buffer (report->run, launch, parameter->object);
  finding->buffer_name =
      g_strdup (finding->buffer >= 0 ? cls_case_get_buffer (report->run->kase, finding->buffer)->name
                                     : parameter->name);
}

/* Taking a buffer's bytes for another type may be meant. It is, where all comes out as expected. */
void
cls_detect_mismatches (ClsReport *report)
{
  gboolean went_wrong = cls_report_count (report, CLS_SEVERITY_ERROR) > 0;
  ClsSeverity severity = !went_wrong && cls_report_is_right (report) ? CLS_SEVERITY_NOTE : CLS_SEVERITY_ERROR;

  for (guint i = 0; i < report->run->kase->launches->len; i++)
    for (guint k = 0; k < report->run->launches[i].mismatches->len; k++)
      {
        const ClsMismatch *mismatch = &g_array_index (report->run->launches[i].mismatches, ClsMismatch, k);

        if (!mismatch->is_doubtful || went_wrong)
          add_mismatch (report, i, mismatch, severity);
      }
}

void
cls_detect_gaps (ClsReport *report)
{
  for (guint i = 0; i < report->run->kase->launches->len; i++)
    {
      const ClsLaunchRun *result = &report->run->launches[i];

      /* A launch that was not made has its error, and nothing of it went unchecked that could have been. */
      if (result->status < CLS_LAUNCH_TIMEOUT && result->status != CLS_LAUNCH_DONE)
        continue;
      for (guint k = 0; k < result->omissions->len; k++)
        add (report, i,
             result->omitted_at.file != NULL && k + 1 == result->omissions->len ? &result->omitted_at : NULL,
             cls_finding_new (CLS_KIND_UNTRACED, CLS_SEVERITY_WARNING, "%s",
                              (char *) result->omissions->pdata[k]));
      for (guint k = 0; result->is_traced && k < result->kernel->gaps->len; k++)
        {
          const ClsGap *gap = &g_array_index (result->kernel->gaps, ClsGap, k);

          add (report, i, &gap->location,
               cls_finding_new (CLS_KIND_UNTRACED, CLS_SEVERITY_WARNING, "%s", gap->reason));
        }
    }
}
