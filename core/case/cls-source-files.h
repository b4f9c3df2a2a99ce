/* A case's sources with the files that they include, as they lie relative to each other. */
#pragma once

#include "cls-case.h"
#include "cls-scan.h"

typedef struct
{
  char *folder;      /* absolute: the case's, or a made-up one for a case never stored */
  GHashTable *files; /* absolute path to text */
} ClsSourceFiles;

/* Follows every #include that names a file by a relative path, beside the includer and in the folders of
 * -I options. One that is not found is left for the compiler to report. */
ClsSourceFiles *cls_source_files_new (const ClsCase *kase, GError **error);
void cls_source_files_free (ClsSourceFiles *self);

/* The absolute paths at which @launch's build looks for what the file @includer names in @include, in order.
 * There are none for an absolute name, or for one that a macro gives. */
GPtrArray *cls_source_files_list_candidates (const ClsSourceFiles *self, const ClsCase *kase,
                                             const ClsLaunch *launch, const char *includer,
                                             const ClsInclude *include);

/* The deepest folder that holds all the files. */
char *cls_source_files_dup_root (const ClsSourceFiles *self);

/* Changes @kase's paths and -I options for the folder @from being moved to @to, a relative path. */
void cls_source_files_repoint (const ClsSourceFiles *self, ClsCase *kase, const char *from, const char *to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsSourceFiles, cls_source_files_free)
