/* What a failed OpenCL call most likely means. */
#pragma once

#include "cls-finding.h"

/* An api-error: "@function failed with CL_…: @reason". With no @reason, the usual one for that status. */
ClsFinding *cls_api_error_new (const char *function, int status, const char *reason);

/* The note for a call that the program made in order to find out. */
ClsFinding *cls_api_probe_new (const char *function, int status);
