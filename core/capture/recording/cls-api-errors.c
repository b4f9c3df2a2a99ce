#include "cls-api-errors.h"

#include "cls-status.h"

#include <CL/cl_ext.h>

/* The first row whose status fits, and whose @function is part of the call's name. */
static const struct
{
  int status;
  const char *function, *reason;
} reasons[] = {
  { CL_PLATFORM_NOT_FOUND_KHR, "", N_ ("no OpenCL driver is installed") },
  { CL_DEVICE_NOT_FOUND, "", N_ ("this platform has no device of the type asked for") },
  { CL_DEVICE_NOT_AVAILABLE, "", N_ ("the device is busy or switched off") },
  { CL_COMPILER_NOT_AVAILABLE, "", N_ ("this device takes only binaries") },
  { CL_MEM_OBJECT_ALLOCATION_FAILURE, "", N_ ("the device has no memory left for the buffers") },
  { CL_OUT_OF_RESOURCES, "NDRange",
    N_ ("the group needs more registers or local memory than there is, or an earlier kernel went out of "
        "bounds") },
  { CL_OUT_OF_RESOURCES, "", N_ ("on a GPU, this usually means that an earlier kernel went out of bounds") },
  { CL_OUT_OF_HOST_MEMORY, "", N_ ("the driver could not allocate memory") },
  { CL_PROFILING_INFO_NOT_AVAILABLE, "",
    N_ ("the queue was made without CL_QUEUE_PROFILING_ENABLE, or the command has not finished") },
  { CL_MEM_COPY_OVERLAP, "", N_ ("source and destination overlap in one buffer") },
  { CL_IMAGE_FORMAT_MISMATCH, "", N_ ("the two images have different formats") },
  { CL_IMAGE_FORMAT_NOT_SUPPORTED, "", N_ ("the device does not support that image format") },
  { CL_MAP_FAILURE, "", N_ ("the region could not be mapped into the host's memory") },
  { CL_MISALIGNED_SUB_BUFFER_OFFSET, "",
    N_ ("a sub-buffer must start at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN") },
  { CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "", N_ ("a command that it waits for failed") },
  { CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "", N_ ("the program was built without -cl-kernel-arg-info") },
  { CL_LINK_PROGRAM_FAILURE, "", N_ ("a function is missing, or is defined twice") },
  { CL_INVALID_VALUE, "Info",
    N_ ("the device does not know that query, or the room for the answer is too small") },
  { CL_INVALID_VALUE, "CreateSubBuffer",
    N_ ("the region lies outside the buffer, or the flags contradict the buffer's") },
  { CL_INVALID_VALUE, "CreateBuffer", N_ ("its flags contradict each other") },
  { CL_INVALID_VALUE, "FillBuffer",
    N_ ("offset and size must be multiples of the pattern's size, which must be a power of two") },
  { CL_INVALID_VALUE, "Buffer", N_ ("the size is zero, the host pointer is null, or a pitch is too small") },
  { CL_INVALID_VALUE, "WithSource",
    N_ ("there are no strings, or one is null: perhaps the kernel's file was not found") },
  { CL_INVALID_VALUE, "", N_ ("one of its arguments is null, zero or out of range") },
  { CL_INVALID_DEVICE_TYPE, "", N_ ("the device type is none of CL_DEVICE_TYPE_*") },
  { CL_INVALID_PLATFORM, "", N_ ("the platform is null or was never fetched") },
  { CL_INVALID_DEVICE, "", N_ ("the device was never fetched, or is not in this context") },
  { CL_INVALID_CONTEXT, "Enqueue",
    N_ ("the queue, and the buffer, kernel or events, belong to different contexts") },
  { CL_INVALID_CONTEXT, "", N_ ("the context was not created, or has been released") },
  { CL_INVALID_QUEUE_PROPERTIES, "", N_ ("the device does not support those queue properties") },
  { CL_INVALID_COMMAND_QUEUE, "",
    N_ ("the queue was not created or has been released; on a GPU, an earlier kernel may have gone out of "
        "bounds") },
  { CL_INVALID_HOST_PTR, "",
    N_ ("a host pointer needs CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR, and those flags need a host "
        "pointer") },
  { CL_INVALID_MEM_OBJECT, "", N_ ("the buffer was not created, or has been released") },
  { CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "", N_ ("the image's channel order and type do not go together") },
  { CL_INVALID_IMAGE_SIZE, "", N_ ("the image is empty, or larger than the device allows") },
  { CL_INVALID_SAMPLER, "", N_ ("the sampler was not created, or has been released") },
  { CL_INVALID_BINARY, "", N_ ("the binary was made for another device or driver") },
  { CL_INVALID_BUILD_OPTIONS, "", N_ ("the compiler does not know one of the options") },
  { CL_INVALID_COMPILER_OPTIONS, "", N_ ("the compiler does not know one of the options") },
  { CL_INVALID_LINKER_OPTIONS, "", N_ ("the linker does not know one of the options") },
  { CL_INVALID_PROGRAM, "", N_ ("the program was not created, or has been released") },
  { CL_INVALID_PROGRAM_EXECUTABLE, "",
    N_ ("the program was never built for this device, or its build failed") },
  { CL_INVALID_KERNEL_NAME, "", N_ ("the program has no kernel of that name") },
  { CL_INVALID_KERNEL, "", N_ ("the kernel was not created, or has been released") },
  { CL_INVALID_ARG_INDEX, "", N_ ("the kernel has fewer parameters") },
  { CL_INVALID_ARG_VALUE, "",
    N_ ("local memory takes a size and a null pointer, and every other argument a pointer to its value") },
  { CL_INVALID_ARG_SIZE, "", N_ ("the size is not the parameter's") },
  { CL_INVALID_KERNEL_ARGS, "", N_ ("not every argument was set") },
  { CL_INVALID_WORK_DIMENSION, "", N_ ("a launch has 1, 2 or 3 dimensions") },
  { CL_INVALID_WORK_GROUP_SIZE, "",
    N_ ("the local size does not divide the global size, is too large, or is not the one that the kernel "
        "requires") },
  { CL_INVALID_WORK_ITEM_SIZE, "", N_ ("the local size is too large in one dimension") },
  { CL_INVALID_GLOBAL_OFFSET, "", N_ ("the offset and the global size together are too large") },
  { CL_INVALID_GLOBAL_WORK_SIZE, "", N_ ("the global size is missing, zero or too large") },
  { CL_INVALID_EVENT_WAIT_LIST, "",
    N_ ("the wait list and its length disagree, or it holds an event that was never made") },
  { CL_INVALID_EVENT, "", N_ ("the event was never made, or has been released") },
  { CL_INVALID_OPERATION, "Buffer", N_ ("the buffer's CL_MEM_HOST_* flag forbids the host that access") },
  { CL_INVALID_OPERATION, "Program", N_ ("kernels made from this program are still in use") },
  { CL_INVALID_OPERATION, "", N_ ("the device does not support that, or not in this state") },
  { CL_INVALID_BUFFER_SIZE, "", N_ ("the size is zero, or more than CL_DEVICE_MAX_MEM_ALLOC_SIZE") },
  { CL_INVALID_PROPERTY, "", N_ ("a property is unknown, or given twice") },
};

ClsMessage *
cls_api_error_describe (const char *function, int status, ClsMessage *reason)
{
  for (gsize i = 0; reason == NULL && i < G_N_ELEMENTS (reasons); i++)
    if (reasons[i].status == status && strstr (function, reasons[i].function) != NULL)
      reason = cls_message_new_static (reasons[i].reason);

  return cls_message_new (N_ ("%s failed with %s (%i)%p."), function, cls_status_get_name (status), status,
                          reason != NULL ? cls_message_new (": %p", reason) : NULL);
}

ClsFinding *
cls_api_error_new (const char *function, int status, ClsMessage *reason)
{
  ClsFinding *finding =
      cls_finding_new (CLS_KIND_API_ERROR, "%p", cls_api_error_describe (function, status, reason));

  if (g_str_has_prefix (function, "clRelease"))
    cls_finding_add_evidence (finding, CLS_EVIDENCE_RELEASE);
  return finding;
}

ClsFinding *
cls_api_probe_new (const char *function, int status)
{
  ClsFinding *finding = cls_finding_new (CLS_KIND_API_ERROR, N_ ("%p The program went on another way."),
                                         cls_api_error_describe (function, status, NULL));

  cls_finding_add_evidence (finding, CLS_EVIDENCE_PROBE);
  return finding;
}
