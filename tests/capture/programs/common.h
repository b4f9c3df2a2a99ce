/* The setting-up that the test programs share. Like many real ones, they check hardly any status. */
#pragma once

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static inline void
start_opencl (void)
{
  cl_platform_id platform;

  clGetPlatformIDs (1, &platform, NULL);
  clGetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext (NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue (context, device, 0, NULL);
}

static inline cl_program
build_text (const char *text, const char *options)
{
  cl_program program = clCreateProgramWithSource (context, 1, &text, NULL, NULL);

  clBuildProgram (program, 1, &device, options, NULL, NULL);
  return program;
}

static inline cl_program
build_file (const char *path, const char *preamble, const char *options)
{
  static char text[16384];
  const int length = snprintf (text, sizeof text, "%s", preamble);
  FILE *file = fopen (path, "r");

  if (file == NULL)
    {
      perror (path);
      exit (3);
    }
  text[length + fread (text + length, 1, sizeof text - length - 1, file)] = '\0';
  fclose (file);
  return build_text (text, options);
}

static inline cl_mem
make_buffer (cl_mem_flags flags, size_t size, void *data)
{
  return clCreateBuffer (context, flags | (data != NULL ? CL_MEM_COPY_HOST_PTR : 0), size, data, NULL);
}
