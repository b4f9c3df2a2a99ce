/* One launch of a run, with what the names in its source mean there: which hold ids, which are sizes, and
 * what those come to with this launch's arguments. */
#pragma once

#include "cls-match.h"
#include "cls-run.h"

/* A name for a positive number that is the same for every work-item. */
typedef struct
{
  const char *text;
  gint64 value;
  const ClsVariable *variable; /* or NULL */
  const ClsMacro *macro;       /* or NULL. With neither, it is a call or a number */
} ClsSize;

/* One of a work-item's ids: @kind is CLS_BUILTIN_GLOBAL_ID, CLS_BUILTIN_LOCAL_ID or CLS_BUILTIN_GROUP_ID. */
typedef struct
{
  ClsBuiltinKind kind;
  guint dimension;
} ClsId;

#define CLS_FOR_EACH_ID_KIND(kind)                                                                           \
  for (ClsBuiltinKind (kind) = CLS_BUILTIN_GLOBAL_ID; (kind) <= CLS_BUILTIN_GROUP_ID; (kind)++)

typedef struct
{
  const ClsRun *run;
  guint index;
  const ClsLaunch *launch;
  const ClsLaunchRun *result;
  const char *path;            /* of its source */
  const ClsTree *tree;         /* NULL where the source could not be read */
  const ClsFunction *function; /* the kernel; NULL where the tree lacks it */

  /* Of the kernel and the helpers that it calls, in source order. */
  GPtrArray *nodes;     /* of ClsNode: all that their bodies hold */
  GPtrArray *variables; /* of ClsVariable */
  GPtrArray *sizes;     /* of ClsSize: variables, then macros */
} ClsSubject;

ClsSubject *cls_subject_new (const ClsRun *run, guint launch);
void cls_subject_free (ClsSubject *self);

/* The launch */

/* The group's size in @dimension, whoever chose it. */
gsize cls_subject_get_group_size (const ClsSubject *self, guint dimension);

/* What a call of the size function @kind returns. */
gsize cls_subject_get_launch_size (const ClsSubject *self, ClsBuiltinKind kind, guint dimension);

/* These return NULL where the kernel's parameter @place has none. */
const ClsArgument *cls_subject_get_argument (const ClsSubject *self, guint place);
const ClsParameter *cls_subject_get_parameter (const ClsSubject *self, guint place);
const ClsBuffer *cls_subject_get_buffer (const ClsSubject *self, guint place);

/* The whole number passed as argument @place. */
gboolean cls_subject_get_count (const ClsSubject *self, guint place, gint64 *value);

/* Whether @a and @b are the rows and columns of one of its buffers, either way round. */
gboolean cls_subject_has_shape (const ClsSubject *self, gint64 a, gint64 b);

/* The source */

const ClsSite *cls_subject_get_site (const ClsSubject *self, guint site);
const ClsObject *cls_subject_get_object (const ClsSubject *self, guint object);

/* Whether the kernel or its helpers call one of the built-in functions @calls, or the one named @name. */
gboolean cls_subject_uses (const ClsSubject *self, guint calls);
gboolean cls_subject_uses_function (const ClsSubject *self, const char *name);

/* Whether @variable has its first value at @at, and its name means it there. NULL, as for a macro, is visible
 * anywhere. */
gboolean cls_subject_is_visible (const ClsSubject *self, const ClsVariable *variable, const ClsNode *at);

/* Values */

/* FALSE where @node, an expression or a variable's declaration, is no integer, or differs between work-items
 * or over time. */
gboolean cls_subject_evaluate (const ClsSubject *self, const ClsNode *node, gint64 *value);
gboolean cls_subject_is_size (const ClsSubject *self, const ClsNode *node);

/* Whether @variable is an integer that is neither loaded, nor the same everywhere and always. */
gboolean cls_subject_is_index (const ClsSubject *self, const ClsVariable *variable);

/* Whether @node is one of @calls, and with which @dimension. */
gboolean cls_subject_read_call (const ClsSubject *self, const ClsNode *node, guint calls, guint *dimension);

/* Whether @node is worked out from one of @calls, through initializers and helpers' arguments. */
gboolean cls_subject_depends_on (const ClsSubject *self, const ClsNode *node, guint calls);
gboolean cls_subject_depends_on_work_item (const ClsSubject *self, const ClsNode *node);

/* Whether @variable, which may be NULL, is an id, however it was worked out. */
gboolean cls_subject_holds_id (const ClsSubject *self, const ClsVariable *variable, ClsId *id);

/* The variable that holds @id at @at, or NULL. The second gives the call where there is none. */
const char *cls_subject_find_id (const ClsSubject *self, ClsId id, const ClsNode *at);
char *cls_subject_name_id (const ClsSubject *self, ClsId id, const ClsNode *at);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsSubject, cls_subject_free)
