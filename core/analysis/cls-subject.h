/* One launch under inquiry, and what the names in its source mean there: which hold ids, which are sizes,
 * and what those come to with this launch's arguments. */
#pragma once

#include "cls-formula.h"
#include "cls-outline.h"

/* An expression that is the same for every work-item. */
typedef struct
{
  char *text;
  gint64 value;
  const ClsVariable *variable; /* or NULL for a macro or a call, which can stand anywhere */
} ClsSize;

typedef struct
{
  const ClsRun *run;
  guint index;
  const ClsLaunch *launch;
  const ClsLaunchRun *result;
  const char *path; /* of its source */
  ClsOutline *outline;
  const ClsFunction *function; /* the kernel, or NULL where the text does not show it */
  GHashTable *reached;         /* the kernel and the helpers that it calls */
  GArray *sizes;               /* of ClsSize, parameters first */
} ClsSubject;

ClsSubject *cls_subject_new (const ClsRun *run, guint launch);
void cls_subject_free (ClsSubject *self);

/* The group's size in @dimension, whoever chose it. */
gsize cls_subject_get_group_size (const ClsSubject *self, guint dimension);

const ClsArgument *cls_subject_get_argument (const ClsSubject *self, guint place);

/* The kernel's parameter @place, or NULL. */
const ClsParameter *cls_subject_get_parameter (const ClsSubject *self, guint place);

/* The buffer passed as argument @place, or NULL. */
const ClsBuffer *cls_subject_get_buffer (const ClsSubject *self, guint place);

/* The whole number passed as argument @place. */
gboolean cls_subject_get_count (const ClsSubject *self, guint place, gint64 *value);

/* Whether @a and @b are the rows and columns of one of its buffers, either way round. */
gboolean cls_subject_has_shape (const ClsSubject *self, gint64 a, gint64 b);

/* Whether the kernel, its helpers or its macros use one of @words. */
gboolean cls_subject_uses (const ClsSubject *self, const char *words);

/* Whether @token lies in code that this launch runs, and that can be edited. */
gboolean cls_subject_runs (const ClsSubject *self, int token);

const ClsSite *cls_subject_get_site (const ClsSubject *self, guint site);

/* The user's own text of @site, or an empty span. */
ClsSpan cls_subject_find_site (const ClsSubject *self, guint site);

/* The variable that declares @object, or NULL. */
const ClsVariable *cls_subject_find_object (const ClsSubject *self, int object);

/* FALSE where @span is no integer, or differs between work-items or over time. */
gboolean cls_subject_evaluate (const ClsSubject *self, ClsSpan span, gint64 *value);

/* Whether @span may differ between the work-items of a group. */
gboolean cls_subject_differs_in_group (const ClsSubject *self, ClsSpan span);

/* Whether @span depends on one of @calls. */
gboolean cls_subject_depends_on (const ClsSubject *self, ClsSpan span, const char *calls);

gboolean cls_subject_is_integer (const ClsSubject *self, const ClsVariable *variable);
gboolean cls_subject_is_visible (const ClsSubject *self, const ClsVariable *variable, int at);

/* Whether @variable is an id, however it was worked out, and which. */
gboolean cls_subject_holds_id (const ClsSubject *self, const ClsVariable *variable, ClsVariableKind *kind,
                               guint *dimension);

#define CLS_N_ID_KINDS (CLS_VARIABLE_GROUP_ID + 1)

/* "get_global_id" and so on. */
const char *cls_get_id_call (ClsVariableKind kind);

/* The call that counts the ids of @kind: "get_global_size" and so on. */
const char *cls_get_size_call (ClsVariableKind kind);

/* The variable that holds an id at token @at, or NULL. */
const char *cls_subject_find_id (const ClsSubject *self, ClsVariableKind kind, guint dimension, int at);

/* The same, or else the call that gives it. */
char *cls_subject_name_id (const ClsSubject *self, ClsVariableKind kind, guint dimension, int at);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsSubject, cls_subject_free)
