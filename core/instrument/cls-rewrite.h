/* The rewriter: OpenCL C in, a ClsProgram out.
 *
 *   cls-preprocess   the clang program expands macros and includes
 *   cls-syntax       libclang parses that into a tree
 *   cls-uniformity   decides which functions need their barriers masked
 *   cls-emit-*       write the tree out again, with the hooks of kernels/trace/
 *   cls-flow         follows pointers back to tell which objects may be written */
#pragma once

#include "cls-program.h"

/* A mistake in the source is told in the program's errors. This fails only where clang is missing, a
 * limit is passed, or the work is cancelled. */
ClsProgram *cls_rewrite (const ClsRewriteInput *input, const ClsDialect *dialect, GCancellable *cancellable,
                         GError **error);
