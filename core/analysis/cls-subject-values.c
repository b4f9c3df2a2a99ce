/* Works out the source's integer expressions from a launch's arguments and sizes. */
#include "cls-subject.h"

#define MAX_STEPS 2000       /* of one evaluation, which ends a helper's endless recursion */
#define MAX_VALUE G_MAXINT32 /* so that no product of two overflows */

typedef struct
{
  const ClsSubject *subject;
  const gint64 *group, *local; /* a work-item's ids, or NULL where the value must not depend on them */
  guint steps;
} Evaluation;

static ClsValueLookup look_up;

/* For a helper's parameter, that is the argument in its first call. */
static const ClsNode *
find_first_value (const ClsSubject *subject, const ClsVariable *variable)
{
  if (variable->parameter >= 0 && variable->function != subject->function)
    CLS_FOR_EACH (ClsNode, node, subject->nodes)
      if (node->callee == variable->function && variable->parameter < (int) node->n_children)
        return node->children[variable->parameter];
  return variable->first_value;
}

static gint64
get_id (const Evaluation *evaluation, ClsId id)
{
  const gint64 group = evaluation->group[id.dimension], local = evaluation->local[id.dimension];

  if (id.kind == CLS_BUILTIN_GLOBAL_ID)
    return group * (gint64) cls_subject_get_group_size (evaluation->subject, id.dimension) + local;
  return id.kind == CLS_BUILTIN_LOCAL_ID ? local : group;
}

static gboolean
look_up_variable (Evaluation *evaluation, const ClsVariable *variable, gint64 *value)
{
  const ClsSubject *subject = evaluation->subject;
  const ClsNode *first = find_first_value (subject, variable);

  if (variable->is_reassigned || !cls_variable_is_integer (variable) || evaluation->steps++ > MAX_STEPS)
    return FALSE;
  if (variable->parameter >= 0 && variable->function == subject->function)
    return cls_subject_get_count (subject, variable->parameter, value);
  return first != NULL && cls_node_evaluate (first, look_up, evaluation, value);
}

static gboolean
look_up (const ClsNode *node, gpointer data, gint64 *value)
{
  Evaluation *evaluation = data;
  const guint known = evaluation->group != NULL ? CLS_SIZE_CALLS | CLS_ID_CALLS : CLS_SIZE_CALLS;
  gint64 dimension;

  if (node->variable != NULL)
    return look_up_variable (evaluation, node->variable, value);
  if (!cls_node_is_call (node, known) || node->n_children != 1
      || !cls_node_evaluate (node->children[0], look_up, evaluation, &dimension) || dimension < 0
      || dimension > 2)
    return FALSE;
  if (cls_node_is_call (node, CLS_ID_CALLS))
    *value = get_id (evaluation, (ClsId){ node->builtin->kind, dimension });
  else
    *value = cls_subject_get_launch_size (evaluation->subject, node->builtin->kind, dimension);
  return TRUE;
}

gboolean
cls_subject_evaluate (const ClsSubject *self, const ClsNode *node, gint64 *value)
{
  Evaluation evaluation = { .subject = self };
  const gboolean is_known = node->kind == CLS_NODE_VARIABLE
                                ? look_up_variable (&evaluation, node->variable, value)
                                : cls_node_evaluate (node, look_up, &evaluation, value);

  return is_known && cls_value_type_is_integer (node->type) && *value >= -MAX_VALUE && *value <= MAX_VALUE;
}

gboolean
cls_subject_is_size (const ClsSubject *self, const ClsNode *node)
{
  gint64 value;

  return cls_subject_evaluate (self, node, &value);
}

gboolean
cls_subject_is_index (const ClsSubject *self, const ClsVariable *variable)
{
  return cls_variable_is_integer (variable) && !cls_subject_is_size (self, variable->declaration)
         && !cls_node_reads_memory (variable->first_value);
}

gboolean
cls_subject_read_call (const ClsSubject *self, const ClsNode *node, guint calls, guint *dimension)
{
  gint64 value;

  if (!cls_node_is_call (node, calls) || node->n_children != 1
      || !cls_subject_evaluate (self, node->children[0], &value))
    return FALSE;
  *dimension = value;
  return *dimension < 3;
}

static gboolean
depends_on (const ClsSubject *self, const ClsNode *root, guint calls, GHashTable *seen)
{
  if (cls_node_reaches (root, calls))
    return TRUE;
  CLS_FOR_EACH_NODE (node, root)
    if (node->variable != NULL && g_hash_table_add (seen, (gpointer) node->variable)
        && depends_on (self, find_first_value (self, node->variable), calls, seen))
      return TRUE;
  return FALSE;
}

gboolean
cls_subject_depends_on (const ClsSubject *self, const ClsNode *node, guint calls)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  return depends_on (self, node, calls, seen);
}

gboolean
cls_subject_depends_on_work_item (const ClsSubject *self, const ClsNode *node)
{
  return cls_subject_depends_on (self, node, CLS_CALLS (GLOBAL_ID) | CLS_CALLS (LOCAL_ID));
}

/* The variable is worked out for one made-up work-item, whose ids are unlike each other and any sum of them.
 */
gboolean
cls_subject_holds_id (const ClsSubject *self, const ClsVariable *variable, ClsId *id)
{
  static const gint64 group[3] = { 1009, 2503, 4001 }, local[3] = { 101, 307, 701 };
  Evaluation evaluation = { self, group, local, 0 };
  gint64 value;

  if (variable == NULL || !look_up_variable (&evaluation, variable, &value))
    return FALSE;
  for (guint dimension = 0; dimension < 3; dimension++)
    CLS_FOR_EACH_ID_KIND (kind)
      {
        *id = (ClsId){ kind, dimension };
        if (value == get_id (&evaluation, *id))
          return TRUE;
      }
  return FALSE;
}

const char *
cls_subject_find_id (const ClsSubject *self, ClsId id, const ClsNode *at)
{
  ClsId held;

  CLS_FOR_EACH (ClsVariable, variable, self->variables)
    if (cls_subject_is_visible (self, variable, at) && cls_subject_holds_id (self, variable, &held)
        && held.kind == id.kind && held.dimension == id.dimension)
      return variable->name;
  return NULL;
}

char *
cls_subject_name_id (const ClsSubject *self, ClsId id, const ClsNode *at)
{
  const char *name = cls_subject_find_id (self, id, at);

  return name != NULL ? g_strdup (name)
                      : g_strdup_printf ("%s(%u)", cls_builtin_get_name (id.kind), id.dimension);
}
