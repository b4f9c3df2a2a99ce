/* The row and column numbers along a heatmap's edges. */
#pragma once

#include "cls-heatmap.h"

/* The characters in the longest label down the side. */
int cls_ruler_get_longest_label (const ClsGrid *grid);

void cls_rulers_paint (const ClsHeatmap *heatmap, const ClsPlacement *place, cairo_t *cr);
