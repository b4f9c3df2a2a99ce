#include "cls-api-errors.h"

#include "cls-status.h"

#include <CL/cl_ext.h>

/* The first row whose status fits, and whose @function is part of the call's name. */
static const struct
{
  int status;
  const char *function, *reason;
} reasons[] = {
  { CL_PLATFORM_NOT_FOUND_KHR, "", "no OpenCL driver is installed" },
  { CL_DEVICE_NOT_FOUND, "", "this platform has no device of the type asked for" },
  { CL_DEVICE_NOT_AVAILABLE, "", "the device is busy or switched off" },
  { CL_COMPILER_NOT_AVAILABLE, "", "this device takes only binaries" },
  { CL_MEM_OBJECT_ALLOCATION_FAILURE, "", "the device has no memory left for the buffers" },
  { CL_OUT_OF_RESOURCES, "NDRange",
    "the group needs more registers or local memory than there is, or an earlier kernel went out of bounds" },
  { CL_OUT_OF_RESOURCES, "", "on a GPU, this usually means that an earlier kernel went out of bounds" },
  { CL_OUT_OF_HOST_MEMORY, "", "the driver could not allocate memory" },
  { CL_PROFILING_INFO_NOT_AVAILABLE, "",
    "the queue was made without CL_QUEUE_PROFILING_ENABLE, or the command has not finished" },
  { CL_MEM_COPY_OVERLAP, "", "source and destination overlap in one buffer" },
  { CL_IMAGE_FORMAT_MISMATCH, "", "the two images have different formats" },
  { CL_IMAGE_FORMAT_NOT_SUPPORTED, "", "the device does not support that image format" },
  { CL_MAP_FAILURE, "", "the region could not be mapped into the host's memory" },
  { CL_MISALIGNED_SUB_BUFFER_OFFSET, "",
    "a sub-buffer must start at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN" },
  { CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "", "a command that it waits for failed" },
  { CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "", "the program was built without -cl-kernel-arg-info" },
  { CL_LINK_PROGRAM_FAILURE, "", "a function is missing, or is defined twice" },
  { CL_INVALID_VALUE, "Info",
    "the device does not know that query, or the room for the answer is too small" },
  { CL_INVALID_VALUE, "CreateSubBuffer",
    "the region lies outside the buffer, or the flags contradict the buffer's" },
  { CL_INVALID_VALUE, "CreateBuffer", "its flags contradict each other" },
  { CL_INVALID_VALUE, "FillBuffer",
    "offset and size must be multiples of the pattern's size, which must be a power of two" },
  { CL_INVALID_VALUE, "Buffer", "the size is zero, the host pointer is null, or a pitch is too small" },
  { CL_INVALID_VALUE, "WithSource",
    "there are no strings, or one is null: perhaps the kernel's file was not found" },
  { CL_INVALID_VALUE, "", "one of its arguments is null, zero or out of range" },
  { CL_INVALID_DEVICE_TYPE, "", "the device type is none of CL_DEVICE_TYPE_*" },
  { CL_INVALID_PLATFORM, "", "the platform is null or was never fetched" },
  { CL_INVALID_DEVICE, "", "the device was never fetched, or is not in this context" },
  { CL_INVALID_CONTEXT, "Enqueue",
    "the queue, and the buffer, kernel or events, belong to different contexts" },
  { CL_INVALID_CONTEXT, "", "the context was not created, or has been released" },
  { CL_INVALID_QUEUE_PROPERTIES, "", "the device does not support those queue properties" },
  { CL_INVALID_COMMAND_QUEUE, "",
    "the queue was not created or has been released; on a GPU, an earlier kernel may have gone out of "
    "bounds" },
  { CL_INVALID_HOST_PTR, "",
    "a host pointer needs CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR, and those flags need a host pointer" },
  { CL_INVALID_MEM_OBJECT, "", "the buffer was not created, or has been released" },
  { CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "", "the image's channel order and type do not go together" },
  { CL_INVALID_IMAGE_SIZE, "", "the image is empty, or larger than the device allows" },
  { CL_INVALID_SAMPLER, "", "the sampler was not created, or has been released" },
  { CL_INVALID_BINARY, "", "the binary was made for another device or driver" },
  { CL_INVALID_BUILD_OPTIONS, "", "the compiler does not know one of the options" },
  { CL_INVALID_COMPILER_OPTIONS, "", "the compiler does not know one of the options" },
  { CL_INVALID_LINKER_OPTIONS, "", "the linker does not know one of the options" },
  { CL_INVALID_PROGRAM, "", "the program was not created, or has been released" },
  { CL_INVALID_PROGRAM_EXECUTABLE, "", "the program was never built for this device, or its build failed" },
  { CL_INVALID_KERNEL_NAME, "", "the program has no kernel of that name" },
  { CL_INVALID_KERNEL, "", "the kernel was not created, or has been released" },
  { CL_INVALID_ARG_INDEX, "", "the kernel has fewer parameters" },
  { CL_INVALID_ARG_VALUE, "",
    "local memory takes a size and a null pointer, and every other argument a pointer to its value" },
  { CL_INVALID_ARG_SIZE, "", "the size is not the parameter's" },
  { CL_INVALID_KERNEL_ARGS, "", "not every argument was set" },
  { CL_INVALID_WORK_DIMENSION, "", "a launch has 1, 2 or 3 dimensions" },
  { CL_INVALID_WORK_GROUP_SIZE, "",
    "the local size does not divide the global size, is too large, or is not the one that the kernel "
    "requires" },
  { CL_INVALID_WORK_ITEM_SIZE, "", "the local size is too large in one dimension" },
  { CL_INVALID_GLOBAL_OFFSET, "", "the offset and the global size together are too large" },
  { CL_INVALID_GLOBAL_WORK_SIZE, "", "the global size is missing, zero or too large" },
  { CL_INVALID_EVENT_WAIT_LIST, "",
    "the wait list and its length disagree, or it holds an event that was never made" },
  { CL_INVALID_EVENT, "", "the event was never made, or has been released" },
  { CL_INVALID_OPERATION, "Buffer", "the buffer's CL_MEM_HOST_* flag forbids the host that access" },
  { CL_INVALID_OPERATION, "Program", "kernels made from this program are still in use" },
  { CL_INVALID_OPERATION, "", "the device does not support that, or not in this state" },
  { CL_INVALID_BUFFER_SIZE, "", "the size is zero, or more than CL_DEVICE_MAX_MEM_ALLOC_SIZE" },
  { CL_INVALID_PROPERTY, "", "a property is unknown, or given twice" },
};

ClsFinding *
cls_api_error_new (const char *function, int status, const char *reason)
{
  for (gsize i = 0; reason == NULL && i < G_N_ELEMENTS (reasons); i++)
    if (reasons[i].status == status && strstr (function, reasons[i].function) != NULL)
      reason = reasons[i].reason;

  return cls_finding_new (CLS_KIND_API_ERROR, CLS_SEVERITY_ERROR, "%s failed with %s (%d)%s%s.", function,
                          cls_status_get_name (status), status, reason != NULL ? ": " : "",
                          reason != NULL ? reason : "");
}

ClsFinding *
cls_api_probe_new (const char *function, int status)
{
  return cls_finding_new (CLS_KIND_API_ERROR, CLS_SEVERITY_NOTE,
                          "%s failed with %s (%d), and the program went on another way.", function,
                          cls_status_get_name (status), status);
}
