/* OpenCL's status codes, for messages. */
#pragma once

/* "CL_INVALID_VALUE" for -30. */
const char *cls_status_get_name (int status);
