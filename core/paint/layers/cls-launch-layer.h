/* A launch as a matrix of work-items: dimension 0 runs across, 1 down, and the planes of 2 are stacked. */
#pragma once

#include "cls-layer.h"
#include "cls-report.h"

/* A work-item's place in that matrix, and back. */
gsize cls_launch_number_work_item (const ClsLaunch *launch, const ClsWorkItem *work_item);
ClsWorkItem cls_launch_get_work_item (const ClsLaunch *launch, gsize number);

gboolean cls_launch_has_work_item (const ClsLaunch *launch, const ClsWorkItem *work_item);

static inline gboolean
cls_work_items_match (const ClsWorkItem *a, const ClsWorkItem *b)
{
  return memcmp (a, b, sizeof *a) == 0;
}

/* "2,0", for a cell. Returns its length. */
int cls_work_item_abbreviate (const ClsWorkItem *work_item, guint dimensions,
                              char text[CLS_NUMBER_TEXT_SIZE]);

/* A sealed layer of the launch at @index, chequered by group. Work-items that wrote a wrong cell or are named
 * by an error are marked wrong. @report is NULL for a case that has not run. */
ClsLayer *cls_layer_new_for_launch (const ClsCase *kase, const ClsReport *report, guint index,
                                    GError **error);
