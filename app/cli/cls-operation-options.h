/* What the commands for built-in operations share. */
#pragma once

#include "cls-command.h"
#include "cls-operation.h"

/* Leaves @type as it is where @name is NULL. */
gboolean cls_option_parse_type (const char *name, ClsType *type, GError **error);

/* Reads the side of a square matrix. */
gboolean cls_option_parse_size (const char *text, gsize *size, GError **error);

/* Shows steps on one line of standard error, if that is a terminal. A step of NULL clears the line. */
void cls_show_progress (double fraction, const char *step, gpointer user_data);
