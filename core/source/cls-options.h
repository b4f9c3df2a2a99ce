/* Build options, sorted by who needs them. Only those that OpenCL defines go on to any compiler, so a
 * stranger's case cannot make one load a plug-in or write a file. */
#pragma once

#include <glib.h>

typedef struct
{
  GPtrArray *macros;   /* "-DNAME=VALUE" */
  GPtrArray *folders;  /* of -I */
  GPtrArray *switches; /* "-cl-mad-enable" and the like */
  GPtrArray *refused;
  char *standard; /* of -cl-std, or NULL */
  gboolean warnings_are_errors;
} ClsOptions;

ClsOptions *cls_options_parse (const char *text);
void cls_options_free (ClsOptions *self);

/* What follows the name in the last of @arguments ("-DNAME=VALUE" or "-UNAME") that names @name, or NULL. */
const char *cls_macro_arguments_find (const GPtrArray *arguments, const char *name);

/* The options @text with @value in place of what each -D gives the macro @name. */
char *cls_options_redefine (const char *text, const char *name, const char *value);

/* The switches and the standard, each after a space: what every build of the source is given. */
char *cls_options_dup_switches (const ClsOptions *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsOptions, cls_options_free)
