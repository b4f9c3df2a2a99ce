#include "cls-divergence.h"

gboolean
cls_node_leaves (const ClsNode *node)
{
  return cls_node_holds (node, CLS_NODE_RETURN) || cls_node_holds (node, CLS_NODE_BREAK)
         || cls_node_holds (node, CLS_NODE_CONTINUE);
}

const ClsNode *
cls_subject_find_divergent (const ClsSubject *subject, const ClsNode *statement)
{
  const ClsNode *divergent = NULL;

  for (const ClsNode *around = statement->parent; around != NULL; around = around->parent)
    if (cls_subject_depends_on_work_item (subject, around->condition))
      divergent = around;
  return divergent;
}

const ClsNode *
cls_subject_find_early_exit (const ClsSubject *subject, const ClsNode *statement)
{
  CLS_FOR_EACH (ClsNode, choice, subject->nodes)
    if (choice->kind == CLS_NODE_IF && choice->otherwise == NULL
        && cls_node_contains (choice->parent, statement) && cls_node_leaves (choice->body)
        && cls_subject_depends_on_work_item (subject, choice->condition))
      return choice;
  return NULL;
}

const ClsNode *
cls_subject_lift_to_kernel (const ClsSubject *subject, const ClsNode *statement)
{
  if (statement->function != subject->function)
    CLS_FOR_EACH_NODE (node, subject->function->body)
      if (node->callee != NULL && g_ptr_array_find (node->callee->reached, statement->function, NULL))
        return cls_node_get_statement (node);
  return statement;
}
