/* A launch's arguments: held against the kernel's parameters, and put into a request. */
#pragma once

#include "device/cls-session.h"

/* Adds to @result's mismatches. Returns whether the launch can be made all the same. */
gboolean cls_arguments_check (const ClsRun *run, const ClsLaunch *launch, ClsLaunchRun *result);

/* The number of the tracer's state among the worker's buffers. */
#define CLS_STATE_BUFFER G_MAXUINT

/* These return floating references. @local and @offset may be NULL. */
GVariant *cls_wire_buffer_new (guint buffer);
GVariant *cls_wire_launch_new (const ClsBuild *build, const char *kernel, const ClsRange *global,
                               const ClsRange *local, const ClsRange *offset, GVariant *arguments);

/* Sends one of @run's launches to the worker, with the state if @build is traced. */
void cls_session_launch (ClsSession *session, const ClsBuild *build, const ClsRun *run, guint index);
