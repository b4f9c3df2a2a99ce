#include "cls-taint.h"

static gboolean
mentions_any (const ClsNode *root, GHashTable *variables)
{
  CLS_FOR_EACH_NODE (node, root)
    if (node->variable != NULL && g_hash_table_contains (variables, node->variable))
      return TRUE;
  return FALSE;
}

gboolean
cls_node_is_tainted (const ClsNode *node, GHashTable *tainted)
{
  return cls_node_reads_memory (node) || mentions_any (node, tainted);
}

/* The variable that takes the value of @node, by assignment or as a parameter; or NULL. */
static const ClsVariable *
find_receiver (const ClsNode *node)
{
  const ClsNode *parent = node->parent;
  const guint place = cls_node_get_place (node);

  if (parent->kind == CLS_NODE_VARIABLE && parent->variable->initializer == node)
    return parent->variable;
  if (parent->kind == CLS_NODE_ASSIGNMENT && place == 1)
    return cls_node_find_base (parent->children[0]);
  if (parent->kind == CLS_NODE_CALL && parent->callee != NULL && place < parent->callee->parameters->len)
    return parent->callee->parameters->pdata[place];
  return NULL;
}

/* Adds to @variables each that takes a value from one of them, until there are no more. With @from_memory, it
 * adds those that take one from memory too, but no pointers. */
static GHashTable *
spread (const ClsSubject *subject, GHashTable *variables, gboolean from_memory)
{
  for (gboolean grew = TRUE; grew;)
    {
      grew = FALSE;
      CLS_FOR_EACH (ClsNode, node, subject->nodes)
        {
          const ClsVariable *receiver = find_receiver (node);

          if (receiver == NULL || (from_memory && receiver->type->kind == CLS_VALUE_POINTER))
            continue;
          if (mentions_any (node, variables) || (from_memory && cls_node_reads_memory (node)))
            grew |= g_hash_table_add (variables, (gpointer) receiver);
        }
    }
  return variables;
}

GHashTable *
cls_subject_dup_tainted (const ClsSubject *subject)
{
  return spread (subject, g_hash_table_new (NULL, NULL), TRUE);
}

GHashTable *
cls_subject_dup_receivers (const ClsSubject *subject, const ClsVariable *source)
{
  GHashTable *receivers = g_hash_table_new (NULL, NULL);

  g_hash_table_add (receivers, (gpointer) source);
  return spread (subject, receivers, FALSE);
}

gboolean
cls_subject_is_indexed_by_data (const ClsSubject *subject, guint site)
{
  g_autoptr (GHashTable) tainted = cls_subject_dup_tainted (subject);

  CLS_FOR_EACH_NODE (node, cls_subject_get_site (subject, site)->node)
    if (node->kind == CLS_NODE_SUBSCRIPT && cls_node_is_tainted (node->children[1], tainted))
      return TRUE;
  return FALSE;
}

const ClsNode *
cls_subject_find_division (const ClsSubject *subject)
{
  g_autoptr (GHashTable) tainted = cls_subject_dup_tainted (subject);

  CLS_FOR_EACH (ClsNode, node, subject->nodes)
    if ((node->op == CLS_OP_DIVIDE || cls_node_calls (node, CLS_BUILTIN_DIVIDE))
        && cls_node_is_tainted (cls_node_get_last (node), tainted))
      return node;
  return NULL;
}
