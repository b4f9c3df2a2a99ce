/* Who wrote each cell of a buffer last. */
#pragma once

#include "cls-heatmap-layer.h"
#include "cls-run.h"

/* A layer of work-items or of their groups, labelled with their ids, and not yet sealed. */
ClsLayer *cls_layer_new_for_writers (const ClsRun *run, guint index, gboolean by_group, GError **error);
