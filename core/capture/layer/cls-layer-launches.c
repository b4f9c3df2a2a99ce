/* Hooks for launches. A launch is recorded before it is enqueued, since the program may die in it, and its
 * buffers are read on its own queue, behind the events that it waits for.
 *
 * Those reads cost more than a small launch does. So launches of one kernel on buffers of the same sizes
 * form a family, of which the first are kept with their contents, and after those a sample. */
#include "cls-layer.h"

#include <stdio.h>

#define FAMILY_MIN_KEPT 4
#define FAMILY_MAX_KEPT 100
#define FAMILY_MAX_BYTES ((uint64_t) 64 * 1024 * 1024)

typedef struct
{
  cl_command_queue queue;
  cl_kernel kernel;
  cl_uint dimensions;
  const size_t *offset, *global, *local;
  cl_uint n_events;
  const cl_event *events;
  uint64_t number;
} Launch;

typedef struct
{
  uint64_t launch;
  cl_mem buffer;
  size_t size;
  char bytes[];
} Snapshot;

/* While the program holds back a user event, waiting for a queue might wait for ever. */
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

static void
finish_snapshot (cl_event event __attribute__ ((unused)), cl_int outcome, void *user_data)
{
  CLS_AUTOFREE Snapshot *snapshot = user_data;

  if (outcome == CL_COMPLETE)
    cls_log ("contents %" PRIu64 " %jx %s", snapshot->launch, CLS_ID (snapshot->buffer),
             cls_log_store (snapshot->bytes, snapshot->size).text);
}

/* A buffer that the host may not read is copied to one that it may. Changing its flags would change what
 * the program's own calls do. */
static cl_int
read_through_copy (const Launch *launch, Snapshot *snapshot, cl_event *done)
{
  cl_context context = NULL;
  cl_event copied = NULL;
  cl_int status;

  cls_next.clGetMemObjectInfo (snapshot->buffer, CL_MEM_CONTEXT, sizeof context, &context, NULL);
  cl_mem copy = cls_next.clCreateBuffer (context, CL_MEM_READ_WRITE, snapshot->size, NULL, &status);
  if (status != CL_SUCCESS)
    return status;

  status = cls_next.clEnqueueCopyBuffer (launch->queue, snapshot->buffer, copy, 0, 0, snapshot->size,
                                         launch->n_events, launch->events, &copied);
  if (status == CL_SUCCESS)
    {
      status = cls_next.clEnqueueReadBuffer (launch->queue, copy, CL_FALSE, 0, snapshot->size,
                                             snapshot->bytes, 1, &copied, done);
      cls_next.clReleaseEvent (copied);
    }
  cls_next.clReleaseMemObject (copy);
  return status;
}

static void
take_snapshot (const Launch *launch, cl_mem handle, bool may_wait)
{
  const ClsLayerBuffer *buffer = cls_find_buffer (handle);
  Snapshot *snapshot = buffer != NULL ? malloc (sizeof *snapshot + buffer->size) : NULL;
  cl_event done = NULL;
  cl_int status;

  if (snapshot == NULL)
    return;
  *snapshot = (Snapshot){ launch->number, handle, buffer->size };
  if (buffer->flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))
    status = read_through_copy (launch, snapshot, &done);
  else
    status = cls_next.clEnqueueReadBuffer (launch->queue, handle, CL_FALSE, 0, buffer->size, snapshot->bytes,
                                           launch->n_events, launch->events, &done);

  if (status != CL_SUCCESS)
    {
      free (snapshot);
      return;
    }
  if (may_wait)
    finish_snapshot (done, cls_next.clWaitForEvents (1, &done), snapshot);
  else
    cls_next.clSetEventCallback (done, CL_COMPLETE, finish_snapshot, snapshot);
  cls_next.clReleaseEvent (done);
}

static bool
is_in_order (cl_command_queue queue)
{
  cl_command_queue_properties properties = 0;

  cls_next.clGetCommandQueueInfo (queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
  return !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void
take_snapshots (const Launch *launch, const ClsLayerKernel *kernel, bool may_wait)
{
  for (cl_uint i = 0; i < kernel->n_parameters; i++)
    {
      cl_uint first = 0;

      while (kernel->arguments[first].buffer != kernel->arguments[i].buffer)
        first++;
      if (first == i)
        take_snapshot (launch, kernel->arguments[i].buffer, may_wait);
    }
}

static ClsKeeping
choose_keeping (const ClsRecordingState *state, const Launch *launch, const ClsLayerKernel *kernel)
{
  if (kernel == NULL || !kernel->is_wanted || launch->number < state->first_launch
      || (state->last_launch != 0 && launch->number > state->last_launch))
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

  if (!is_early && !is_sample)
    return CLS_KEEP_ARGUMENTS;
  if (n_open_user_events == 0)
    return CLS_KEEP_CONTENTS;
  /* Out of order, a read that is not waited for might run beside the kernel. */
  return is_in_order (launch->queue) ? CLS_KEEP_LATE_CONTENTS : CLS_KEEP_ARGUMENTS;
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
  launch->number = ++state->n_launches;

  const ClsLayerKernel *kernel = cls_object_find (CLS_OBJECT_KERNEL, CLS_ID (launch->kernel));
  const ClsKeeping keeping = choose_keeping (state, launch, kernel);

  /* The contents come first: whatever the launch waits for is then in the log before it. */
  if (keeping == CLS_KEEP_CONTENTS || keeping == CLS_KEEP_LATE_CONTENTS)
    {
      name_device (launch->queue);
      take_snapshots (launch, kernel, keeping == CLS_KEEP_CONTENTS);
    }
  cls_log ("launch %" PRIu64 " %jx %s %d %s %s %s", launch->number, CLS_ID (launch->kernel), function,
           keeping, describe_range (launch->dimensions, launch->global).text,
           describe_range (launch->dimensions, launch->local).text,
           describe_range (launch->dimensions, launch->offset).text);
}

static cl_int
record_outcome (const Launch *launch, cl_int status)
{
  if (status != CL_SUCCESS)
    cls_log ("refused %" PRIu64 " %d", launch->number, status);
  return status;
}

cl_int
cls_hook_clEnqueueNDRangeKernel (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                 const size_t *offset, const size_t *global, const size_t *local,
                                 cl_uint n_events, const cl_event *events, cl_event *event)
{
  Launch launch = { queue, kernel, dimensions, offset, global, local, n_events, events, 0 };

  record_launch (&launch, "clEnqueueNDRangeKernel");
  return record_outcome (&launch, cls_next.clEnqueueNDRangeKernel (queue, kernel, dimensions, offset, global,
                                                                   local, n_events, events, event));
}

cl_int
cls_hook_clEnqueueTask (cl_command_queue queue, cl_kernel kernel, cl_uint n_events, const cl_event *events,
                        cl_event *event)
{
  const size_t one = 1;
  Launch launch = { queue, kernel, 1, NULL, &one, &one, n_events, events, 0 };

  record_launch (&launch, "clEnqueueTask");
  return record_outcome (&launch, cls_next.clEnqueueTask (queue, kernel, n_events, events, event));
}
