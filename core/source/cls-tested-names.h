/* The names on which a source's conditionals depend, directly or through its own macros. */
#pragma once

#include "cls-options.h"
#include "cls-program.h"

typedef struct
{
  char *name;
  gboolean is_own; /* the source also defines it */
} ClsTestedName;

/* Of ClsTestedName, sorted, without those that @options define. Every arm of an #if counts. */
GArray *cls_tested_names_find (const ClsProgram *program, const ClsOptions *options);
