/* What the library's files share. */
#pragma once

#include "cls-case.h"
#include "clscope.h"

/* A public function declares its error as this type. On the way out it becomes the thread's last error. */
typedef GError KeptError;
void cls_keep_error (GError *error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (KeptError, cls_keep_error)

struct ClscopeCase
{
  ClsCase *kase;
  GError *failure; /* of the first call that failed to add to it, or NULL */
};

/* FALSE for NULL, which sets no error, and for a case with a failure. */
gboolean cls_library_case_is_usable (const ClscopeCase *self, GError **error);
