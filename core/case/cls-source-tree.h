/* A case's sources with the files that they include, as they lie relative to each other. */
#pragma once

#include "cls-case.h"

/* A pattern whose one group is the relative path that is included. */
#define CLS_INCLUDE_LINE "^[ \\t]*#[ \\t]*include[ \\t]*[\"<]([^\">\\n/][^\">\\n]*)[\">]"

typedef struct
{
  char *folder;      /* absolute: the case's, or a made-up one for a case never stored */
  GHashTable *files; /* absolute path to text */
} ClsSourceTree;

/* Follows every #include that names a file by a relative path, beside the includer and in the folders of
 * -I options. One that is not found is left for the compiler to report. */
ClsSourceTree *cls_source_tree_new (const ClsCase *kase, GError **error);
void cls_source_tree_free (ClsSourceTree *self);

/* Where a build of the file @path under @options looks for what is not beside its includer. */
GPtrArray *cls_source_tree_dup_include_folders (const ClsSourceTree *self, const char *path,
                                                const char *options);

/* The deepest folder that holds all the files. */
char *cls_source_tree_dup_root (const ClsSourceTree *self);

/* Changes @kase's paths and -I options for the tree's folder @from being moved to @to, a relative path. */
void cls_source_tree_repoint (const ClsSourceTree *self, ClsCase *kase, const char *from, const char *to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsSourceTree, cls_source_tree_free)
