/* The front end: OpenCL C in, a ClsProgram with its tree out.
 *
 *   cls-preprocess    the clang program expands macros and includes
 *   cls-source-map    finds, for each token of the result, the text that the user wrote for it
 *   cls-parse-nodes   libclang parses the result, and its cursors become our nodes
 *   cls-tree-links    joins nodes, variables and functions to each other
 *   cls-tree-ranges   gives each node its ranges in the user's text
 *   cls-uniformity    finds what may differ within a group */
#pragma once

#include "cls-program.h"

/* A mistake in the source is told in the program's errors. This fails only where clang is missing, a
 * limit is passed, or the work is cancelled. */
ClsProgram *cls_parse_program (const ClsRewriteInput *input, const ClsDialect *dialect,
                               GCancellable *cancellable, GError **error);
