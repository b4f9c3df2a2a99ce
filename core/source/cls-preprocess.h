/* Expands a source's macros and includes, and remembers where each line came from. */
#pragma once

#include "cls-options.h"
#include "cls-program.h"

typedef struct
{
  gsize start; /* in the expanded text */
  ClsLocation location;
} ClsLine;

/* The arguments that tell clang, as program or as library, which language to read. */
GPtrArray *cls_language_arguments_new (const ClsOptions *options, const ClsDialect *dialect);

/* Fills in @program's expanded and plain text and its files, or else its errors. Returns the lines. */
GArray *cls_preprocess (ClsProgram *program, const ClsRewriteInput *input, const ClsOptions *options,
                        const ClsDialect *dialect, GCancellable *cancellable, GError **error);

ClsLocation cls_lines_locate (const GArray *lines, gsize offset);
