/* What a failed OpenCL call most likely means. */
#pragma once

#include "cls-finding.h"

/* "@function failed with CL_…: @reason." It takes @reason; with NULL it gives the usual one for @status. */
ClsMessage *cls_api_error_describe (const char *function, int status, ClsMessage *reason);

/* The api-error that says so. */
ClsFinding *cls_api_error_new (const char *function, int status, ClsMessage *reason);

/* The note for a call that the program made in order to find out. */
ClsFinding *cls_api_probe_new (const char *function, int status);
