#include "cls-host-mistakes.h"

#include "cls-api-errors.h"

#include <CL/cl.h>

#define MAX_LOG_BYTES 4000

static void
set_cause (ClsFinding *finding, ClsCause cause, char *fix)
{
  finding->cause = cause;
  g_free (finding->fix);
  finding->fix = fix;
}

static char *
guess_kernel_name (const char *source)
{
  g_autoptr (GRegex) regex = g_regex_new ("\\b(?:__)?kernel\\s[^;{]*?\\bvoid\\s+([A-Za-z_]\\w*)", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, source, 0, &match) ? g_match_info_fetch (match, 1) : g_strdup ("build");
}

/* The place and cause of a build's failure come from building it again as a case. */
static ClsFinding *
reproduce_build_failure (ClsReview *review, const ClsPreparedBuild *build, int *entry, GError **error)
{
  g_autofree char *name = guess_kernel_name (cls_case_get_source (build->kase, 0)->text);
  g_autofree char *label = cls_review_dup_label (review, name);
  g_autoptr (ClsCase) kase = cls_case_copy (build->kase);
  ClsLaunch *launch = cls_case_add_launch (kase, label, 0, name);
  g_autoptr (ClsReport) report = NULL, explained = NULL;

  kase->title = g_strdup ("A build that failed in a captured program");
  launch->options = build->options[0] != '\0' ? g_strdup (build->options) : NULL;
  launch->global = (ClsRange){ 1, { 1 } };
  if ((*entry = cls_review_add_entry (review, name, NULL, kase, error)) < 0
      || (report = cls_check (review->engine, kase, NULL, review->cancellable, error)) == NULL
      || (explained = cls_review_explain (review, report, error)) == NULL)
    return NULL;

  if (explained->findings->len > 0 && cls_report_get_finding (explained, 0)->kind == CLS_KIND_BUILD_ERROR)
    return cls_finding_copy (cls_report_get_finding (explained, 0));
  return cls_finding_new (CLS_KIND_BUILD_ERROR, CLS_SEVERITY_ERROR, "The source does not compile.");
}

gboolean
cls_report_build_failure (ClsReview *review, const ClsEvent *event, GError **error)
{
  const gboolean is_source =
      event->status == CL_BUILD_PROGRAM_FAILURE || event->status == CL_COMPILE_PROGRAM_FAILURE;
  const ClsPreparedBuild *build =
      is_source && event->build != NULL ? cls_review_prepare (review, event->build) : NULL;
  g_autofree char *log =
      event->log != NULL ? cls_recording_read_text (review->recording, event->log, NULL) : NULL;
  g_autoptr (ClsFinding) call = cls_api_error_new (event->function, event->status, NULL);
  ClsFinding *finding;
  int entry = -1;

  if (build == NULL || build->program == NULL || build->program->errors->len == 0)
    finding =
        cls_finding_new (is_source ? CLS_KIND_BUILD_ERROR : CLS_KIND_API_ERROR, CLS_SEVERITY_ERROR, "%s", "");
  else if ((finding = reproduce_build_failure (review, build, &entry, error)) == NULL)
    return FALSE;

  g_autoptr (GString) message = g_string_new (call->message);
  if (finding->message[0] != '\0')
    g_string_append_printf (message, " %s", finding->message);
  if (log != NULL && *g_strstrip (log) != '\0')
    g_string_append_printf (message, "\nThe driver's log:\n%.*s", MAX_LOG_BYTES, log);
  g_free (finding->message);
  finding->message = g_utf8_make_valid (message->str, -1);
  cls_review_add_finding (review, finding, entry, build != NULL ? event->build : NULL);
  return TRUE;
}

/* PyOpenCL tries any attribute that a program lacks as a kernel's name, and a linked one lacks this. */
static gboolean
is_pyopencl_probe (const ClsEvent *event)
{
  return event->kind == CLS_EVENT_KERNEL_FAILURE && g_str_equal (event->kernel->name, "_source");
}

static ClsFinding *
describe_kernel_failure (ClsReview *review, const ClsEvent *event)
{
  const ClsRecordedBuild *build = event->kernel->build;
  const ClsProgram *program = build != NULL ? cls_review_prepare (review, build)->program : NULL;
  g_autoptr (GString) reason = g_string_new (NULL);

  if (event->status != CL_INVALID_KERNEL_NAME)
    return cls_api_error_new (event->function, event->status, NULL);

  g_string_printf (reason, "the source has no kernel \"%s\"", event->kernel->name);
  for (guint i = 0; program != NULL && i < MIN (program->kernels->len, 12); i++)
    g_string_append_printf (reason, "%s%s", i > 0 ? ", " : ". It has ",
                            g_array_index (program->kernels, ClsKernel, i).name);

  ClsFinding *finding = cls_api_error_new (event->function, event->status, reason->str);
  finding->kind = CLS_KIND_UNKNOWN_KERNEL;
  finding->fix = g_strdup ("Give clCreateKernel the name that follows \"__kernel void\", letter for letter.");
  return finding;
}

/* Returns the reason, or NULL where the status says it all. */
static char *
judge_argument (const ClsRecordedArgument *argument, const ClsParameter *parameter, ClsCause *cause,
                char **fix)
{
  if (argument->passing == CLS_PASSED_HANDLE)
    {
      *fix = g_strdup ("Pass the address of the cl_mem, with sizeof (cl_mem).");
      return g_strdup ("was given a cl_mem itself, not its address");
    }
  if (parameter->kind == CLS_PARAMETER_POINTER && parameter->space == CLS_SPACE_LOCAL)
    {
      *fix = g_strdup ("Pass the number of bytes that each group needs, and NULL.");
      return g_strdup_printf ("is local memory, and was given %s",
                              argument->size == 0 ? "no bytes" : "a value");
    }
  if (parameter->kind == CLS_PARAMETER_POINTER)
    {
      *fix = g_strdup (
          "Pass sizeof (cl_mem) and the address of a cl_mem; the data's size belongs in clCreateBuffer.");
      return g_strdup_printf ("is a buffer, and was given %zu bytes that are no cl_mem", argument->size);
    }
  if (parameter->kind != CLS_PARAMETER_VALUE || argument->size == parameter->type.size)
    return NULL;
  if (argument->buffer != NULL)
    {
      *fix = g_strdup ("Set the arguments in the order of the kernel's parameters, counting from 0.");
      return g_strdup_printf ("is %s, and was given a buffer", parameter->type.spelling);
    }

  *cause = argument->passing == CLS_PASSED_BYTES ? CLS_CAUSE_TYPE_MISMATCH : CLS_CAUSE_NONE;
  *fix =
      g_strdup_printf ("Pass a variable of the host's type for %s, and its size.", parameter->type.spelling);
  return g_strdup_printf ("is %s, of %zu bytes, and was given %zu", parameter->type.spelling,
                          parameter->type.size, argument->size);
}

static ClsFinding *
describe_argument_failure (ClsReview *review, const ClsEvent *event)
{
  const ClsKernel *kernel = cls_review_find_kernel (review, event->kernel);
  const ClsParameter *parameter = kernel != NULL && event->index < kernel->parameters->len
                                      ? &g_array_index (kernel->parameters, ClsParameter, event->index)
                                      : NULL;
  g_autofree char *verdict = NULL, *reason = NULL;
  ClsCause cause = CLS_CAUSE_NONE;
  char *fix = NULL;

  if (event->kernel == NULL || event->status == CL_INVALID_KERNEL)
    return cls_api_error_new (event->function, event->status, NULL);

  if (event->index >= event->kernel->arguments->len)
    reason = g_strdup_printf ("there is no argument %u, since %s has %u parameters, counted from 0",
                              event->index, event->kernel->name, event->kernel->arguments->len);
  else if (parameter != NULL
           && (verdict = judge_argument (&event->argument, parameter, &cause, &fix)) != NULL)
    reason =
        g_strdup_printf ("argument %u of %s, %s, %s", event->index, kernel->name, parameter->name, verdict);

  ClsFinding *finding = cls_api_error_new (event->function, event->status, reason);
  finding->kind = CLS_KIND_ARGUMENT_MISMATCH;
  set_cause (finding, cause, fix);
  if (parameter != NULL)
    {
      finding->buffer_name = g_strdup (parameter->name);
      cls_review_place (review, finding, event->kernel, &parameter->location);
    }
  return finding;
}

static char *
describe_handle_sized_fix (const char *name)
{
  return g_strdup_printf (
      "Create %s with the size of its data. It has %zu bytes, which is sizeof (cl_mem): the "
      "size of the handle, or of a pointer.",
      name, sizeof (cl_mem));
}

static gboolean
overruns (const ClsRegion *region)
{
  return region->buffer != NULL && cls_region_get_end (region) > region->buffer->size;
}

static ClsFinding *
describe_transfer_failure (ClsReview *review, const ClsEvent *event)
{
  const ClsRegion *region = overruns (&event->from) ? &event->from : &event->to;

  if (event->status != CL_INVALID_VALUE || !overruns (region))
    return cls_api_error_new (event->function, event->status, NULL);

  const ClsBufferState *state = cls_review_get_state (review, region->buffer);
  const char *name = cls_review_name_buffer (review, region->buffer);
  const gsize end = cls_region_get_end (region);
  g_autofree char *offset =
      region->offset > 0 ? g_strdup_printf (" from byte %zu on", region->offset) : g_strdup ("");
  g_autofree char *reason = g_strdup_printf (
      "it %s %zu bytes%s, but %s has only %zu, so nothing was transferred",
      region == &event->from ? "reads" : "writes", end - region->offset, offset, name, region->buffer->size);
  ClsFinding *finding = cls_api_error_new (event->function, event->status, reason);

  finding->buffer_name = g_strdup (state->name);
  /* A buffer that is large enough for the kernels puts the blame on the transfer. */
  if (state->was_traced && !state->was_overrun)
    finding->fix = g_strdup_printf ("Transfer no more than the buffer's %zu bytes.", region->buffer->size);
  else if (region->buffer->size == sizeof (cl_mem))
    set_cause (finding, CLS_CAUSE_BUFFER_TOO_SMALL,
               describe_handle_sized_fix (state->name != NULL ? name : "the buffer"));
  else
    set_cause (
        finding, CLS_CAUSE_BUFFER_TOO_SMALL,
        g_strdup_printf ("Create the buffer with %zu bytes: its size counts bytes, not elements.", end));
  return finding;
}

static ClsFinding *
describe_buffer_failure (const ClsEvent *event)
{
  g_autofree char *reason = NULL;

  if (event->status == CL_INVALID_BUFFER_SIZE)
    reason =
        g_strdup_printf ("%zu bytes is %s", event->buffer->size,
                         event->buffer->size == 0 ? "too few" : "more than the device can allocate at once");
  return cls_api_error_new (event->function, event->status, reason);
}

void
cls_report_failure (ClsReview *review, const ClsEvent *event)
{
  const ClsRecordedBuild *build = NULL;
  ClsFinding *finding;

  if (is_pyopencl_probe (event))
    return;
  if (review->is_probe[review->position])
    finding = cls_api_probe_new (event->function, event->status);
  else if (event->kind == CLS_EVENT_KERNEL_FAILURE)
    finding = describe_kernel_failure (review, event);
  else if (event->kind == CLS_EVENT_ARGUMENT_FAILURE)
    {
      finding = describe_argument_failure (review, event);
      build = event->kernel != NULL ? event->kernel->build : NULL;
    }
  else if (event->kind == CLS_EVENT_TRANSFER)
    finding = describe_transfer_failure (review, event);
  else if (event->kind == CLS_EVENT_BUFFER)
    finding = describe_buffer_failure (event);
  else
    finding = cls_api_error_new (event->function, event->status, NULL);

  if (g_str_has_prefix (event->function, "clRelease")) /* it cannot have changed a result */
    finding->severity = CLS_SEVERITY_WARNING;
  cls_review_add_finding (review, finding, -1, build);
}

static gboolean
is_released (const ClsRecordedArgument *argument, const ClsKernel *kernel, guint index)
{
  return argument->was_released && kernel != NULL
         && g_array_index (kernel->parameters, ClsParameter, index).kind == CLS_PARAMETER_POINTER
         && argument->buffer->root == argument->buffer;
}

/* What is wrong with an argument that no failed call has told of, or NULL. */
static const char *
find_unsoundness (const ClsRecordedArgument *argument, const ClsKernel *kernel, guint index, const char **fix)
{
  if (argument->passing == CLS_PASSED_NOTHING)
    {
      *fix = "Call clSetKernelArg for every parameter before the launch.";
      return "was never set";
    }
  if (argument->passing == CLS_PASSED_HANDLE && argument->status == 0)
    {
      *fix = "Pass the address of the cl_mem.";
      return "was given a cl_mem itself, not its address";
    }
  *fix = "Keep the buffer until the kernel is enqueued: setting an argument does not hold it.";
  return is_released (argument, kernel, index) ? "is a buffer that was released before the launch" : NULL;
}

gboolean
cls_launch_has_sound_arguments (const ClsRecordedLaunch *launch, const ClsKernel *kernel)
{
  for (guint i = 0; i < launch->arguments->len; i++)
    {
      const ClsRecordedArgument *argument = cls_recorded_launch_get_argument (launch, i);
      const char *fix;

      if (argument->status != 0 || find_unsoundness (argument, kernel, i, &fix) != NULL)
        return FALSE;
    }
  return TRUE;
}

void
cls_report_arguments (ClsReview *review, const ClsRecordedLaunch *launch, int entry)
{
  const ClsKernel *kernel = cls_review_find_kernel (review, launch->kernel);

  for (guint i = 0; kernel != NULL && i < launch->arguments->len; i++)
    {
      const ClsRecordedArgument *argument = cls_recorded_launch_get_argument (launch, i);
      const ClsParameter *parameter = &g_array_index (kernel->parameters, ClsParameter, i);
      const char *fix, *fault = find_unsoundness (argument, kernel, i, &fix);

      if (fault == NULL)
        continue;

      ClsFinding *finding =
          cls_finding_new (CLS_KIND_ARGUMENT_MISMATCH, CLS_SEVERITY_ERROR, "Argument %u of %s, %s, %s.", i,
                           kernel->name, parameter->name, fault);
      finding->fix = g_strdup (fix);
      finding->buffer_name = g_strdup (parameter->name);
      cls_review_place (review, finding, launch->kernel, &parameter->location);
      cls_review_add_finding (review, finding, entry, launch->kernel->build);
    }
}

static gsize
count_written (const ClsRun *run, guint buffer, gsize length)
{
  gsize n_written = 0;

  for (gsize i = 0; i < length; i++)
    n_written += cls_run_get_writer (run, buffer, i, NULL);
  return n_written;
}

/* A kernel that loops over its data from its id on is right as a task too, and then fills its buffers. */
static void
check_task (const ClsLaunchCase *launch, ClsReport *report)
{
  for (guint i = 0; i < launch->extents->len; i++)
    {
      const ClsBuffer *buffer = cls_case_get_buffer (launch->kase, i);
      const gsize length = buffer->layout.rows * buffer->layout.columns;
      const gsize n_written = count_written (report->run, i, cls_layout_get_length (&buffer->layout));

      if (n_written == 0 || n_written >= length)
        continue;

      ClsFinding *finding = cls_finding_new (
          CLS_KIND_UNWRITTEN_OUTPUT, CLS_SEVERITY_ERROR,
          "clEnqueueTask runs a single work-item, but %s asks for its id to find its share of the work. "
          "It wrote %zu of the %zu elements of %s.",
          launch->kernel->name, n_written, length, buffer->name);
      set_cause (
          finding,
          launch->kernel->dimensions_used > 1 ? CLS_CAUSE_LAUNCH_DIMENSIONS : CLS_CAUSE_LAUNCH_TOO_SMALL,
          g_strdup ("Launch it with clEnqueueNDRangeKernel, with a global size that covers the data."));
      finding->buffer = (int) i;
      finding->buffer_name = g_strdup (buffer->name);
      finding->count = length - n_written;
      cls_finding_place (finding, report->run, 0, &launch->kernel->location);
      g_ptr_array_insert (report->findings, 0, finding);
      return;
    }
}

/* The host's calls say more than an experiment on the case can. */
static void
blame_host (ClsFinding *finding, ClsCause cause, char *fix)
{
  set_cause (finding, cause, fix);
  finding->fix_tried = FALSE;
  g_clear_pointer (&finding->diff, g_free);
}

static void
judge_overrun (ClsFinding *finding, const ClsRecordedBuffer *buffer, const ClsBufferState *state)
{
  /* Two floats are eight bytes too: it takes a refused transfer, or a reach far past the end. */
  const gboolean reaches_far =
      finding->offence != NULL && finding->offence->max_offset >= 3 * (gint64) buffer->size;

  if (buffer->size != sizeof (cl_mem))
    return;
  if (finding->cause == CLS_CAUSE_BUFFER_TOO_SMALL)
    set_cause (finding, finding->cause, describe_handle_sized_fix (finding->buffer_name));
  else if (state->wanted > buffer->size || (reaches_far && finding->cause == CLS_CAUSE_NONE))
    blame_host (finding, CLS_CAUSE_BUFFER_TOO_SMALL, describe_handle_sized_fix (finding->buffer_name));
}

void
cls_add_launch_mistakes (ClsReview *review, const ClsLaunchCase *launch, ClsReport *report)
{
  for (guint i = 0; i < report->findings->len; i++)
    {
      ClsFinding *finding = cls_report_get_finding (report, i);

      if (finding->buffer < 0 || (guint) finding->buffer >= launch->extents->len)
        continue;

      const ClsRecordedBuffer *buffer = cls_launch_case_get_extent (launch, finding->buffer)->buffer;
      ClsBufferState *state = cls_review_get_state (review, buffer);

      state->was_overrun |= finding->kind == CLS_KIND_OUT_OF_BOUNDS;
      if (finding->kind == CLS_KIND_OUT_OF_BOUNDS)
        judge_overrun (finding, buffer, state);
      else if (finding->kind == CLS_KIND_UNINITIALIZED_READ && state->has_refused_write)
        blame_host (finding, CLS_CAUSE_NONE,
                    g_strdup_printf ("Mend the failed call that was to fill %s.", finding->buffer_name));
    }
  if (launch->launch->is_task && launch->kernel->dimensions_used != 0 && report->run->launches[0].is_traced)
    check_task (launch, report);
}
