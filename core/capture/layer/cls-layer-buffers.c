/* Hooks for buffers and transfers. Only the place of a transfer is recorded: contents are read from the
 * device before a launch, which also catches what came by ways that no hook sees. */
#include "cls-layer-private.h"

#include <stdio.h>

/* The parameters that end every call which enqueues a command. */
#define WAITING cl_uint n_events, const cl_event *events, cl_event *event
#define WAIT n_events, events, event

typedef struct
{
  char text[7 * 21];
} Region;

static Region
describe_span (cl_mem buffer, size_t offset, size_t size)
{
  Region region;

  snprintf (region.text, sizeof region.text, "%jx %zu %zu 1 0 1 0", CLS_ID (buffer), offset, size);
  return region;
}

static Region
describe_box (cl_mem buffer, const size_t *origin, const size_t *size, size_t pitch, size_t slice_pitch)
{
  Region region;

  if (origin == NULL || size == NULL)
    return describe_span (buffer, 0, 0);
  pitch = pitch != 0 ? pitch : size[0];
  slice_pitch = slice_pitch != 0 ? slice_pitch : pitch * size[1];
  snprintf (region.text, sizeof region.text, "%jx %zu %zu %zu %zu %zu %zu", CLS_ID (buffer),
            origin[0] + origin[1] * pitch + origin[2] * slice_pitch, size[0], size[1], pitch, size[2],
            slice_pitch);
  return region;
}

/* These come before the transfer's own record. A call that blocks is a wait, once it has returned. */
static void
note_transfer (cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_uint n_events)
{
  cls_note_use (queue, buffer, n_events);
  if (blocking)
    cls_note_wait ();
}

void
cls_note_foreign_memory (cl_mem handle)
{
  if (handle != NULL && cls_object_find (CLS_OBJECT_BUFFER, CLS_ID (handle)) != NULL)
    cls_log ("foreign %jx", CLS_ID (handle));
}

static void
record_buffer (cl_mem handle, cl_int status, cl_mem_flags flags, size_t size, cl_mem parent, size_t offset)
{
  static _Atomic uint64_t n_buffers;
  ClsLayerBuffer *buffer =
      handle != NULL ? cls_object_make (CLS_OBJECT_BUFFER, CLS_ID (handle), sizeof *buffer) : NULL;

  ClsLayerBuffer *root = cls_find_buffer (parent);

  if (buffer != NULL)
    *buffer = (ClsLayerBuffer){ .size = size,
                                .flags = flags,
                                .root = root != NULL ? root : buffer,
                                .offset = root != NULL ? offset : 0,
                                .serial = ++n_buffers,
                                .references = 1,
                                .is_shared = parent != NULL && root == NULL };
  if (parent == NULL && flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR))
    cls_note_change (handle, 0, size);
  cls_log ("buffer %jx %d %" PRIu64 " %zu %jx %zu", CLS_ID (handle), status, flags, size, CLS_ID (parent),
           offset);
}

cl_mem
cls_hook_clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
  cl_int unasked = CL_SUCCESS;

  status = status != NULL ? status : &unasked;
  cl_mem buffer = cls_next.clCreateBuffer (context, flags, size, host, status);

  record_buffer (buffer, *status, flags, size, NULL, 0);
  return buffer;
}

cl_mem
cls_hook_clCreateBufferWithProperties (cl_context context, const cl_mem_properties *properties,
                                       cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
  cl_int unasked = CL_SUCCESS;

  status = status != NULL ? status : &unasked;
  cl_mem buffer = cls_next.clCreateBufferWithProperties (context, properties, flags, size, host, status);

  if (cls_log_status ("clCreateBufferWithProperties", *status) != CL_SUCCESS)
    return buffer;
  record_buffer (buffer, *status, flags, size, NULL, 0);
  /* Properties are how memory from outside OpenCL comes in. */
  if (properties != NULL && properties[0] != 0)
    cls_note_shared (buffer);
  return buffer;
}

cl_mem
cls_hook_clCreateSubBuffer (cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                            cl_int *status)
{
  const cl_buffer_region *region = info;
  cl_int unasked = CL_SUCCESS;

  status = status != NULL ? status : &unasked;
  cl_mem buffer = cls_next.clCreateSubBuffer (parent, flags, type, info, status);

  if (cls_log_status ("clCreateSubBuffer", *status) != CL_SUCCESS)
    return buffer;
  /* The driver knows which flags it inherits. */
  cls_next.clGetMemObjectInfo (buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
  record_buffer (buffer, *status, flags, region->size, parent, region->origin);
  return buffer;
}

cl_mem
cls_hook_clCreateImage (cl_context context, cl_mem_flags flags, const cl_image_format *format,
                        const cl_image_desc *description, void *host, cl_int *status)
{
  cl_int unasked = CL_SUCCESS;

  status = status != NULL ? status : &unasked;
  cl_mem image = cls_next.clCreateImage (context, flags, format, description, host, status);

  if (cls_log_status ("clCreateImage", *status) == CL_SUCCESS && description->buffer != NULL)
    cls_note_shared (description->buffer);
  cls_note_foreign_memory (image);
  return image;
}

cl_int
cls_hook_clRetainMemObject (cl_mem handle)
{
  ClsLayerBuffer *buffer = cls_find_buffer (handle);

  if (buffer != NULL)
    buffer->references++;
  return cls_log_status ("clRetainMemObject", cls_next.clRetainMemObject (handle));
}

cl_int
cls_hook_clReleaseMemObject (cl_mem handle)
{
  ClsLayerBuffer *buffer = cls_find_buffer (handle);

  /* This comes first: afterwards another thread may be given the same handle. */
  if (buffer != NULL && --buffer->references == 0)
    cls_log ("release %jx", CLS_ID (handle));
  return cls_log_status ("clReleaseMemObject", cls_next.clReleaseMemObject (handle));
}

cl_int
cls_hook_clEnqueueReadBuffer (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                              size_t size, void *host, WAITING)
{
  const cl_int status = cls_next.clEnqueueReadBuffer (queue, buffer, blocking, offset, size, host, WAIT);

  note_transfer (queue, buffer, blocking, n_events);
  cls_log ("read clEnqueueReadBuffer %d %s", status, describe_span (buffer, offset, size).text);
  return status;
}

cl_int
cls_hook_clEnqueueWriteBuffer (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                               size_t size, const void *host, WAITING)
{
  const cl_int status = cls_next.clEnqueueWriteBuffer (queue, buffer, blocking, offset, size, host, WAIT);

  note_transfer (queue, buffer, blocking, n_events);
  cls_note_change (buffer, offset, size);
  cls_log ("write clEnqueueWriteBuffer %d %s", status, describe_span (buffer, offset, size).text);
  return status;
}

cl_int
cls_hook_clEnqueueFillBuffer (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                              size_t offset, size_t size, WAITING)
{
  const cl_int status =
      cls_next.clEnqueueFillBuffer (queue, buffer, pattern, pattern_size, offset, size, WAIT);

  note_transfer (queue, buffer, CL_FALSE, n_events);
  cls_note_change (buffer, offset, size);
  cls_log ("write clEnqueueFillBuffer %d %s", status, describe_span (buffer, offset, size).text);
  return status;
}

cl_int
cls_hook_clEnqueueCopyBuffer (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                              size_t to_offset, size_t size, WAITING)
{
  const cl_int status = cls_next.clEnqueueCopyBuffer (queue, from, to, from_offset, to_offset, size, WAIT);

  note_transfer (queue, from, CL_FALSE, n_events);
  if (to != from)
    note_transfer (queue, to, CL_FALSE, n_events);
  cls_note_copy (from, to, to_offset, size);
  cls_log ("copy clEnqueueCopyBuffer %d %s %s", status, describe_span (from, from_offset, size).text,
           describe_span (to, to_offset, size).text);
  return status;
}

cl_int
cls_hook_clEnqueueReadBufferRect (cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                  const size_t *origin, const size_t *host_origin, const size_t *size,
                                  size_t pitch, size_t slice_pitch, size_t host_pitch,
                                  size_t host_slice_pitch, void *host, WAITING)
{
  const cl_int status =
      cls_next.clEnqueueReadBufferRect (queue, buffer, blocking, origin, host_origin, size, pitch,
                                        slice_pitch, host_pitch, host_slice_pitch, host, WAIT);

  note_transfer (queue, buffer, blocking, n_events);
  cls_log ("read clEnqueueReadBufferRect %d %s", status,
           describe_box (buffer, origin, size, pitch, slice_pitch).text);
  return status;
}

cl_int
cls_hook_clEnqueueWriteBufferRect (cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                   const size_t *origin, const size_t *host_origin, const size_t *size,
                                   size_t pitch, size_t slice_pitch, size_t host_pitch,
                                   size_t host_slice_pitch, const void *host, WAITING)
{
  const cl_int status =
      cls_next.clEnqueueWriteBufferRect (queue, buffer, blocking, origin, host_origin, size, pitch,
                                         slice_pitch, host_pitch, host_slice_pitch, host, WAIT);

  note_transfer (queue, buffer, blocking, n_events);
  cls_note_change (buffer, 0, SIZE_MAX);
  cls_log ("write clEnqueueWriteBufferRect %d %s", status,
           describe_box (buffer, origin, size, pitch, slice_pitch).text);
  return status;
}

cl_int
cls_hook_clEnqueueCopyBufferRect (cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                                  const size_t *to_origin, const size_t *size, size_t from_pitch,
                                  size_t from_slice_pitch, size_t to_pitch, size_t to_slice_pitch, WAITING)
{
  const cl_int status =
      cls_next.clEnqueueCopyBufferRect (queue, from, to, from_origin, to_origin, size, from_pitch,
                                        from_slice_pitch, to_pitch, to_slice_pitch, WAIT);

  note_transfer (queue, from, CL_FALSE, n_events);
  if (to != from)
    note_transfer (queue, to, CL_FALSE, n_events);
  cls_note_change (to, 0, SIZE_MAX);
  cls_log ("copy clEnqueueCopyBufferRect %d %s %s", status,
           describe_box (from, from_origin, size, from_pitch, from_slice_pitch).text,
           describe_box (to, to_origin, size, to_pitch, to_slice_pitch).text);
  return status;
}

/* What the host does with a mapping cannot be seen, so all of one that allows writing counts as written. */
void *
cls_hook_clEnqueueMapBuffer (cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                             size_t offset, size_t size, WAITING, cl_int *status)
{
  cl_int unasked = CL_SUCCESS;

  status = status != NULL ? status : &unasked;
  void *mapped = cls_next.clEnqueueMapBuffer (queue, buffer, blocking, flags, offset, size, WAIT, status);

  note_transfer (queue, buffer, blocking, n_events);
  if (flags != CL_MAP_READ)
    cls_note_change (buffer, offset, size);
  cls_log ("%s clEnqueueMapBuffer %d %s", flags == CL_MAP_READ ? "read" : "write", *status,
           describe_span (buffer, offset, size).text);
  return mapped;
}

cl_int
cls_hook_clEnqueueCopyImageToBuffer (cl_command_queue queue, cl_mem image, cl_mem buffer,
                                     const size_t *origin, const size_t *size, size_t offset, WAITING)
{
  cls_note_shared (buffer);
  return cls_log_status ("clEnqueueCopyImageToBuffer", cls_next.clEnqueueCopyImageToBuffer (
                                                           queue, image, buffer, origin, size, offset, WAIT));
}

cl_int
cls_hook_clEnqueueNativeKernel (cl_command_queue queue, void (*function) (void *), void *arguments,
                                size_t size, cl_uint n_buffers, const cl_mem *buffers, const void **places,
                                WAITING)
{
  for (cl_uint i = 0; i < n_buffers && buffers != NULL; i++)
    cls_note_shared (buffers[i]);
  return cls_log_status (
      "clEnqueueNativeKernel",
      cls_next.clEnqueueNativeKernel (queue, function, arguments, size, n_buffers, buffers, places, WAIT));
}
