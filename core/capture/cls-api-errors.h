/* What a failed OpenCL call most likely means. */
#pragma once

#include "diagnose/cls-finding.h"

/* An api-error: "@function failed with CL_…: @reason". With no @reason, the usual one for that status. */
ClsFinding *cls_api_error_new (const char *function, int status, const char *reason);

/* Whether programs make this call in order to find out, so that its failure is an answer. */
gboolean cls_api_error_is_answer (const char *function, int status);
