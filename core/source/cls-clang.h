/* The clang program: libclang cannot preprocess, and a macro that never ends is better met in a process
 * that can be limited. */
#pragma once

#include "cls-error.h"

typedef struct
{
  char *output, *messages;
  gboolean succeeded;
} ClsClangResult;

/* Runs clang with @arguments in @folder (or NULL), on @input. */
gboolean cls_clang_run (const GPtrArray *arguments, const char *folder, const char *input,
                        ClsClangResult *result, GCancellable *cancellable, GError **error);
void cls_clang_result_clear (ClsClangResult *self);

/* Lends the folder of clang's own headers. */
const char *cls_clang_get_headers (GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ClsClangResult, cls_clang_result_clear)
