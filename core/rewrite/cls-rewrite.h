/* The rewriter: OpenCL C in, a ClsProgram out.
 *
 *   cls-preprocess   the clang program expands macros and includes
 *   cls-syntax       libclang parses that into a tree
 *   cls-uniformity   decides which functions need their barriers masked
 *   cls-emit-*       write the tree out again, with the hooks of kernels/trace/
 *   cls-flow         follows pointers back to tell which objects may be written */
#pragma once

#include "rewrite/cls-program.h"

/* The compiler that a source is meant for. */
typedef struct
{
  const char *standard; /* such as "CL1.2"; used where the options name none */
  gboolean
      is_lenient; /* the device builds the source, so an error only keeps its function from being traced */
  const char *extensions; /* with spaces between */
  guint address_bits;
  GPtrArray *macros; /* of preprocessor arguments: "-DNAME=VALUE" or "-UNAME" */
  gboolean has_wide_atomics;
  gboolean has_serial_groups;
} ClsDialect;

typedef struct
{
  const char *path; /* for locations, and relative to @folder for includes */
  const char *text;
  const char *folder;  /* or NULL */
  const char *options; /* or NULL */
} ClsRewriteInput;

/* A mistake in the source is told in the program's errors. This fails only where clang is missing, a
 * limit is passed, or the work is cancelled. */
ClsProgram *cls_rewrite (const ClsRewriteInput *input, const ClsDialect *dialect, GCancellable *cancellable,
                         GError **error);

/* Whether the files that it included are still as they were. */
gboolean cls_program_is_current (const ClsProgram *self);

/* For the rewriter's own parts, while the program is being built. */
ClsProgram *cls_program_new (void);
const char *cls_program_keep (ClsProgram *self, const char *text);
void cls_program_add_error (ClsProgram *self, const ClsLocation *location, const char *message);
