/* Hooks for launches. A launch is recorded before it is enqueued, since the program may die in it.
 *
 * Reading its buffers costs more than a small launch does, and the check can work out what earlier launches
 * left in them. So launches of one kernel on buffers of the same sizes form a family, of which the first and
 * a sample are kept with all their contents, and the others with only what the host has changed. */
#include "cls-layer-private.h"

#include <stdio.h>
#include <string.h>

#define FAMILY_MIN_KEPT 4
#define FAMILY_MAX_KEPT 100
#define FAMILY_MAX_BYTES ((uint64_t) 64 * 1024 * 1024)

typedef struct
{
  ClsLayerLaunch common;
  cl_kernel kernel;
  cl_uint dimensions;
  const size_t *offset, *global, *local;
  cl_event *longer_list; /* the program's wait list and the snapshots' event, or NULL */
} Launch;

/* While the program holds back a user event, commands may run in another order than they were enqueued. */
static atomic_int n_open_user_events;

cl_event
cls_hook_clCreateUserEvent (cl_context context, cl_int *status)
{
  cl_int unasked = CL_SUCCESS;

  status = status != NULL ? status : &unasked;
  cl_event event = cls_next.clCreateUserEvent (context, status);

  if (cls_log_status ("clCreateUserEvent", *status) == CL_SUCCESS)
    n_open_user_events++;
  return event;
}

cl_int
cls_hook_clSetUserEventStatus (cl_event event, cl_int outcome)
{
  const cl_int status = cls_next.clSetUserEventStatus (event, outcome);

  if (status == CL_SUCCESS)
    n_open_user_events--;
  return cls_log_status ("clSetUserEventStatus", status);
}

static bool
is_first_use (const ClsLayerKernel *kernel, cl_uint index)
{
  for (cl_uint i = 0; i < index; i++)
    if (kernel->arguments[i].buffer == kernel->arguments[index].buffer)
      return false;
  return kernel->arguments[index].buffer != NULL;
}

static void
take_snapshots (Launch *launch, const ClsLayerKernel *kernel, ClsKeeping keeping)
{
  for (cl_uint i = 0; i < kernel->n_parameters; i++)
    {
      cl_mem handle = kernel->arguments[i].buffer;
      ClsLayerBuffer *buffer = is_first_use (kernel, i) ? cls_find_buffer (handle) : NULL;
      size_t offset, size;

      if (buffer == NULL)
        continue;
      if (keeping == CLS_KEEP_NOTHING)
        {
          cls_note_change (handle, 0, buffer->size);
          continue;
        }
      size = cls_take_changes (buffer, keeping != CLS_KEEP_CHANGES, &offset);
      if (size > 0)
        cls_snapshot_take (&launch->common, handle, offset, size);
    }
}

static void
wait_for_snapshots (Launch *launch)
{
  ClsLayerLaunch *common = &launch->common;
  cl_event stored = cls_snapshots_close (common);

  if (stored == NULL)
    return;

  /* A wait list that is at odds with its length is the driver's to refuse. */
  if ((common->n_events == 0) == (common->events == NULL))
    launch->longer_list = calloc (common->n_events + 1, sizeof stored);
  if (launch->longer_list == NULL)
    {
      cls_next.clReleaseEvent (stored);
      return;
    }
  if (common->events != NULL)
    memcpy (launch->longer_list, common->events, common->n_events * sizeof stored);
  launch->longer_list[common->n_events++] = stored;
  common->events = launch->longer_list;
}

static ClsKeeping
choose_keeping (const ClsRecordingState *state, const Launch *launch, const ClsLayerKernel *kernel)
{
  if (kernel == NULL || !kernel->is_wanted || launch->common.number < state->first_launch
      || (state->last_launch != 0 && launch->common.number > state->last_launch))
    return CLS_KEEP_NOTHING;

  uint64_t family = kernel->identity, bytes = 0;
  for (cl_uint i = 0; i < kernel->n_parameters; i++)
    {
      const ClsLayerBuffer *buffer = cls_find_buffer (kernel->arguments[i].buffer);
      const size_t size = buffer != NULL ? buffer->size : 0;

      family = cls_hash_add (family, &size, sizeof size);
      bytes += size;
    }

  _Atomic uint64_t *members = cls_object_ensure (CLS_OBJECT_FAMILY, family, sizeof *members);
  const uint64_t place = members != NULL ? ++*members : 1;
  const bool is_early =
      place <= FAMILY_MIN_KEPT || (place <= FAMILY_MAX_KEPT && place * bytes <= FAMILY_MAX_BYTES);
  const bool is_sample = (place & (place - 1)) == 0;

  if (n_open_user_events > 0)
    return CLS_KEEP_LATE_CONTENTS;
  return is_early || is_sample ? CLS_KEEP_CONTENTS : CLS_KEEP_CHANGES;
}

static void
name_device (cl_command_queue queue)
{
  static atomic_flag is_named = ATOMIC_FLAG_INIT;
  cl_device_id device = NULL;
  char name[256] = "";

  if (!atomic_flag_test_and_set (&is_named)
      && cls_next.clGetCommandQueueInfo (queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL) == CL_SUCCESS
      && cls_next.clGetDeviceInfo (device, CL_DEVICE_NAME, sizeof name - 1, name, NULL) == CL_SUCCESS)
    cls_log_name_device (name);
}

typedef struct
{
  char text[3 * 21];
} Range;

static Range
describe_range (cl_uint dimensions, const size_t *sizes)
{
  Range range = { "-" };
  int length = 0;

  for (cl_uint i = 0; sizes != NULL && dimensions <= 3 && i < dimensions; i++)
    length += sprintf (range.text + length, i == 0 ? "%zu" : "x%zu", sizes[i]);
  return range;
}

static void
record_launch (Launch *launch, const char *function)
{
  ClsRecordingState *state = cls_log_get_state ();

  if (state == NULL)
    return;
  launch->common.number = ++state->n_launches;

  const ClsLayerKernel *kernel = cls_object_find (CLS_OBJECT_KERNEL, CLS_ID (launch->kernel));
  const ClsKeeping keeping = choose_keeping (state, launch, kernel);

  for (cl_uint i = 0; kernel != NULL && i < kernel->n_parameters; i++)
    if (is_first_use (kernel, i))
      cls_note_use (launch->common.queue, kernel->arguments[i].buffer, launch->common.n_events);
  cls_log ("launch %" PRIu64 " %jx %s %d %s %s %s", launch->common.number, CLS_ID (launch->kernel), function,
           keeping, describe_range (launch->dimensions, launch->global).text,
           describe_range (launch->dimensions, launch->local).text,
           describe_range (launch->dimensions, launch->offset).text);
  if (keeping != CLS_KEEP_NOTHING)
    name_device (launch->common.queue);
  if (kernel != NULL)
    take_snapshots (launch, kernel, keeping);
  wait_for_snapshots (launch);
}

static cl_int
record_outcome (const Launch *launch, cl_int status)
{
  if (status != CL_SUCCESS)
    cls_log ("refused %" PRIu64 " %d", launch->common.number, status);
  if (launch->longer_list != NULL)
    cls_next.clReleaseEvent (launch->longer_list[launch->common.n_events - 1]);
  free (launch->longer_list);
  return status;
}

cl_int
cls_hook_clEnqueueNDRangeKernel (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                 const size_t *offset, const size_t *global, const size_t *local,
                                 cl_uint n_events, const cl_event *events, cl_event *event)
{
  Launch launch = { { queue, 0, n_events, events, NULL }, kernel, dimensions, offset, global, local, NULL };

  record_launch (&launch, "clEnqueueNDRangeKernel");
  return record_outcome (&launch, cls_next.clEnqueueNDRangeKernel (queue, kernel, dimensions, offset, global,
                                                                   local, launch.common.n_events,
                                                                   launch.common.events, event));
}

cl_int
cls_hook_clEnqueueTask (cl_command_queue queue, cl_kernel kernel, cl_uint n_events, const cl_event *events,
                        cl_event *event)
{
  const size_t one = 1;
  Launch launch = { { queue, 0, n_events, events, NULL }, kernel, 1, NULL, &one, &one, NULL };

  record_launch (&launch, "clEnqueueTask");
  return record_outcome (
      &launch, cls_next.clEnqueueTask (queue, kernel, launch.common.n_events, launch.common.events, event));
}
