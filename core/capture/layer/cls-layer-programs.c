/* Hooks for builds, kernels and their arguments. */
#include "cls-layer-private.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

typedef void (*BuildCallback) (cl_program program, void *user_data);

/* NULL for a program that came as a binary. */
static char *
dup_source (cl_program program)
{
  size_t size = 0;

  if (cls_next.clGetProgramInfo (program, CL_PROGRAM_SOURCE, 0, NULL, &size) != CL_SUCCESS || size <= 1)
    return NULL;

  char *source = calloc (1, size + 1);
  if (source != NULL)
    cls_next.clGetProgramInfo (program, CL_PROGRAM_SOURCE, size, source, NULL);
  return source;
}

/* The log of the first device that has one. */
static char *
dup_build_log (cl_program program)
{
  cl_device_id devices[64];
  size_t size = 0;

  if (cls_next.clGetProgramInfo (program, CL_PROGRAM_DEVICES, sizeof devices, devices, &size) != CL_SUCCESS)
    return NULL;
  for (size_t i = 0; i < size / sizeof devices[0]; i++)
    {
      size_t length = 0;
      char *text;

      cls_next.clGetProgramBuildInfo (program, devices[i], CL_PROGRAM_BUILD_LOG, 0, NULL, &length);
      if (length > 1 && (text = calloc (1, length + 1)) != NULL)
        {
          cls_next.clGetProgramBuildInfo (program, devices[i], CL_PROGRAM_BUILD_LOG, length, text, NULL);
          return text;
        }
    }
  return NULL;
}

static ClsHash
store_text (const char *text)
{
  return cls_log_store (text, text != NULL ? strlen (text) : 0);
}

static void
record_source (cl_program program, const char *options)
{
  if (program == NULL || cls_log_get_state () == NULL)
    return;

  CLS_AUTOFREE char *source = dup_source (program);
  CLS_AUTOFREE char *folder = getcwd (NULL, 0);
  CLS_AUTOFREE char *folder_field = cls_log_escape (folder);
  CLS_AUTOFREE char *options_field = cls_log_escape (options);
  const ClsHash hash = store_text (source);
  uint64_t *identity = cls_object_make (CLS_OBJECT_PROGRAM, CLS_ID (program), sizeof *identity);

  cls_log ("source %jx %s %s %s", CLS_ID (program), hash.text, folder_field, options_field);
  if (source != NULL)
    cls_record_includes (program, source, options);
  if (identity != NULL && options_field != NULL)
    *identity = cls_hash_add (cls_hash_add (0, &hash, sizeof hash), options_field, strlen (options_field));
}

static cl_int
record_outcome (cl_program program, const char *function, cl_int status)
{
  CLS_AUTOFREE char *text = status != CL_SUCCESS && program != NULL ? dup_build_log (program) : NULL;

  cls_log ("built %jx %s %d %s", CLS_ID (program), function, status, store_text (text).text);
  return status;
}

cl_int
cls_hook_clBuildProgram (cl_program program, cl_uint n_devices, const cl_device_id *devices,
                         const char *options, BuildCallback callback, void *user_data)
{
  record_source (program, options);
  return record_outcome (program, "clBuildProgram",
                         cls_next.clBuildProgram (program, n_devices, devices, options, callback, user_data));
}

cl_int
cls_hook_clCompileProgram (cl_program program, cl_uint n_devices, const cl_device_id *devices,
                           const char *options, cl_uint n_headers, const cl_program *headers,
                           const char **names, BuildCallback callback, void *user_data)
{
  record_source (program, options);
  for (cl_uint i = 0; i < n_headers && headers != NULL && names != NULL; i++)
    {
      CLS_AUTOFREE char *text = dup_source (headers[i]);
      CLS_AUTOFREE char *name = cls_log_escape (names[i]);

      cls_log ("include %jx %s \" %s", CLS_ID (program), name, store_text (text).text);
      if (text != NULL)
        cls_record_includes (program, text, options);
    }
  return record_outcome (program, "clCompileProgram",
                         cls_next.clCompileProgram (program, n_devices, devices, options, n_headers, headers,
                                                    names, callback, user_data));
}

/* The driver may hand the program to the callback, which may make kernels of it, before the call returns. */
typedef struct
{
  BuildCallback callback;
  void *user_data;
  pthread_mutex_t lock;
  bool is_recorded;
  atomic_int n_holders; /* the call and the callback */
  cl_uint n_inputs;
  cl_program inputs[];
} Link;

static void
record_link (cl_program program, cl_uint n_inputs, const cl_program *inputs)
{
  cls_log ("source %jx - \" \"", CLS_ID (program));
  for (cl_uint i = 0; i < n_inputs && inputs != NULL; i++)
    cls_log ("link %jx %jx", CLS_ID (program), CLS_ID (inputs[i]));
}

static void
record_link_once (Link *link, cl_program program)
{
  pthread_mutex_lock (&link->lock);
  if (!link->is_recorded)
    record_link (program, link->n_inputs, link->inputs);
  link->is_recorded = true;
  pthread_mutex_unlock (&link->lock);
  if (--link->n_holders == 0)
    free (link);
}

static void
on_linked (cl_program program, void *user_data)
{
  Link *link = user_data;
  const BuildCallback callback = link->callback;

  user_data = link->user_data;
  record_link_once (link, program);
  callback (program, user_data);
}

cl_program
cls_hook_clLinkProgram (cl_context context, cl_uint n_devices, const cl_device_id *devices,
                        const char *options, cl_uint n_inputs, const cl_program *inputs,
                        BuildCallback callback, void *user_data, cl_int *status)
{
  Link *link = callback != NULL && inputs != NULL ? malloc (sizeof *link + n_inputs * sizeof *inputs) : NULL;
  cl_int unasked = CL_SUCCESS;

  status = status != NULL ? status : &unasked;
  if (link != NULL)
    {
      *link = (Link){ callback, user_data, PTHREAD_MUTEX_INITIALIZER, false, 2, n_inputs };
      memcpy (link->inputs, inputs, n_inputs * sizeof *inputs);
      callback = on_linked;
      user_data = link;
    }

  cl_program program = cls_next.clLinkProgram (context, n_devices, devices, options, n_inputs, inputs,
                                               callback, user_data, status);

  if (link != NULL)
    record_link_once (link, program);
  else
    record_link (program, n_inputs, inputs);
  record_outcome (program, "clLinkProgram", *status);
  return program;
}

static ClsLayerKernel *
make_kernel (cl_kernel handle, cl_uint n_parameters)
{
  ClsLayerKernel *kernel = cls_object_make (CLS_OBJECT_KERNEL, CLS_ID (handle),
                                            sizeof *kernel + n_parameters * sizeof (ClsLayerArgument));

  if (kernel != NULL)
    kernel->n_parameters = n_parameters;
  return kernel;
}

static void
record_kernel (cl_kernel handle, cl_program program, const char *name, cl_int status)
{
  const ClsRecordingState *state = cls_log_get_state ();
  CLS_AUTOFREE char *name_field = cls_log_escape (name);
  cl_uint n_parameters = 0;

  if (state != NULL && status == CL_SUCCESS)
    {
      cls_next.clGetKernelInfo (handle, CL_KERNEL_NUM_ARGS, sizeof n_parameters, &n_parameters, NULL);

      const uint64_t *build = cls_object_find (CLS_OBJECT_PROGRAM, CLS_ID (program));
      ClsLayerKernel *kernel = make_kernel (handle, n_parameters);

      if (kernel != NULL)
        {
          kernel->identity = cls_hash_add (build != NULL ? *build : CLS_ID (program), name, strlen (name));
          kernel->is_wanted = state->kernel[0] == '\0' || strcmp (state->kernel, name) == 0;
        }
    }
  cls_log ("kernel %jx %jx %d %s %u", CLS_ID (handle), CLS_ID (program), status, name_field, n_parameters);
}

cl_kernel
cls_hook_clCreateKernel (cl_program program, const char *name, cl_int *status)
{
  cl_int unasked = CL_SUCCESS;

  status = status != NULL ? status : &unasked;
  cl_kernel kernel = cls_next.clCreateKernel (program, name, status);

  record_kernel (kernel, program, name, *status);
  return kernel;
}

cl_int
cls_hook_clCreateKernelsInProgram (cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *n_kernels)
{
  cl_uint unasked = 0;

  n_kernels = n_kernels != NULL ? n_kernels : &unasked;
  const cl_int status = cls_next.clCreateKernelsInProgram (program, room, kernels, n_kernels);

  for (cl_uint i = 0; status == CL_SUCCESS && kernels != NULL && i < *n_kernels && i < room; i++)
    {
      char name[1024] = "";

      cls_next.clGetKernelInfo (kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
      record_kernel (kernels[i], program, name, status);
    }
  return cls_log_status ("clCreateKernelsInProgram", status);
}

cl_kernel
cls_hook_clCloneKernel (cl_kernel handle, cl_int *status)
{
  cl_int unasked = CL_SUCCESS;

  status = status != NULL ? status : &unasked;
  cl_kernel clone = cls_next.clCloneKernel (handle, status);
  const ClsLayerKernel *original = cls_object_find (CLS_OBJECT_KERNEL, CLS_ID (handle));

  if (cls_log_status ("clCloneKernel", *status) == CL_SUCCESS && original != NULL)
    {
      ClsLayerKernel *copy = make_kernel (clone, original->n_parameters);

      if (copy != NULL)
        memcpy (copy, original, sizeof *copy + original->n_parameters * sizeof (ClsLayerArgument));
      cls_log ("clone %jx %jx", CLS_ID (clone), CLS_ID (handle));
    }
  return clone;
}

static char *
to_hexadecimal (const unsigned char *bytes, size_t size)
{
  static const char digits[] = "0123456789abcdef";
  char *text = calloc (1, 2 * size + 1);

  for (size_t i = 0; text != NULL && i < size; i++)
    {
      text[2 * i] = digits[bytes[i] >> 4];
      text[2 * i + 1] = digits[bytes[i] & 15];
    }
  return text;
}

/* Notes a value that the driver took, and returns whether it is new. Loops mostly set the same ones again. */
static bool
bind_argument (cl_kernel handle, cl_uint index, size_t size, const void *value)
{
  ClsLayerKernel *kernel = cls_object_find (CLS_OBJECT_KERNEL, CLS_ID (handle));
  cl_mem passed = NULL;

  if (kernel == NULL || index >= kernel->n_parameters)
    return true;
  if (value != NULL && size == sizeof passed)
    memcpy (&passed, value, size);

  const ClsLayerBuffer *buffer = cls_find_buffer (passed);
  const uint64_t before = kernel->arguments[index].recorded;
  const uint64_t hash =
      value != NULL ? cls_hash_add (buffer != NULL ? buffer->serial << 32 : 0, value, size) : 0;

  kernel->arguments[index] = (ClsLayerArgument){ buffer != NULL ? passed : NULL, hash };
  return hash == 0 || hash != before;
}

cl_int
cls_hook_clSetKernelArg (cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
  const cl_int status = cls_next.clSetKernelArg (kernel, index, size, value);
  CLS_AUTOFREE char *bytes = NULL;
  const char *field = value == NULL ? "null" : "-";

  if (status == CL_SUCCESS && !bind_argument (kernel, index, size, value))
    return status;

  /* A size that the driver refused may be far more than lies at @value. */
  if (cls_find_buffer ((cl_mem) value) != NULL)
    field = "handle";
  else if (value != NULL && size > 0 && (status == CL_SUCCESS || size <= sizeof (cl_double)))
    field = bytes = to_hexadecimal (value, size);
  cls_log ("argument %jx %u %d %zu %s", CLS_ID (kernel), index, status, size, field);
  return status;
}

/* Its only uses are to name shared virtual memory that the kernel finds through pointers. */
cl_int
cls_hook_clSetKernelExecInfo (cl_kernel kernel, cl_kernel_exec_info what, size_t size, const void *value)
{
  const cl_int status = cls_next.clSetKernelExecInfo (kernel, what, size, value);
  const bool is_switched_off =
      what == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && status == CL_SUCCESS && !*(const cl_bool *) value;

  if (cls_log_status ("clSetKernelExecInfo", status) == CL_SUCCESS && !is_switched_off)
    cls_log ("indirect %jx", CLS_ID (kernel));
  return status;
}

cl_int
cls_hook_clSetKernelArgSVMPointer (cl_kernel kernel, cl_uint index, const void *pointer)
{
  const cl_int status = cls_next.clSetKernelArgSVMPointer (kernel, index, pointer);

  if (cls_log_status ("clSetKernelArgSVMPointer", status) == CL_SUCCESS)
    {
      bind_argument (kernel, index, sizeof pointer, NULL);
      cls_log ("argument %jx %u %d %zu svm", CLS_ID (kernel), index, status, sizeof pointer);
    }
  return status;
}
