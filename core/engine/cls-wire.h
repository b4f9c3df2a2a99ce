/* Launches and their arguments, as the requests of cls-protocol.h. */
#pragma once

#include "cls-context.h"

/* The number of the tracer's state among the worker's buffers. */
#define CLS_STATE_BUFFER G_MAXUINT

/* These return floating references. @local and @offset may be NULL. */
GVariant *cls_wire_buffer_new (guint buffer);
GVariant *cls_wire_launch_new (const ClsBuild *build, const char *kernel, const ClsRange *global,
                               const ClsRange *local, const ClsRange *offset, GVariant *arguments);

/* Sends one of @run's launches, with the state if @build is traced. */
void cls_wire_post_launch (ClsWorker *worker, const ClsBuild *build, const ClsRun *run, guint index);
