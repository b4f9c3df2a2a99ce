/* Expands a source's macros and includes, and remembers where each line came from. */
#pragma once

#include "cls-options.h"
#include "cls-program.h"

typedef struct
{
  gsize start; /* in the expanded text */
  ClsLocation location;
} ClsLine;

/* A #define or #undef that took effect. */
typedef struct
{
  char *text;
  ClsLocation location; /* without a file for one of clang's own or of its arguments */
  guint next_line;      /* the first of the expanded text's lines that comes after it */
} ClsMacroDirective;

typedef struct
{
  GArray *lines;      /* of ClsLine */
  GArray *directives; /* of ClsMacroDirective */
} ClsExpansion;

/* The arguments that tell clang, as program or as library, which language to read. */
GPtrArray *cls_language_arguments_new (const ClsOptions *options, const ClsDialect *dialect);

/* Fills in @expansion, and @program's expanded and plain text and its files, or else its errors. */
gboolean cls_preprocess (ClsProgram *program, const ClsRewriteInput *input, const ClsOptions *options,
                         const ClsDialect *dialect, ClsExpansion *expansion, GCancellable *cancellable,
                         GError **error);
void cls_expansion_clear (ClsExpansion *self);

ClsLocation cls_lines_locate (const GArray *lines, gsize offset);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ClsExpansion, cls_expansion_clear)
