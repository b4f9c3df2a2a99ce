/* The row and column numbers along a heatmap's edges. */
#pragma once

#include "cls-heatmap.h"

void cls_rulers_paint (const ClsHeatmap *heatmap, const ClsPlacement *place, cairo_t *cr);
