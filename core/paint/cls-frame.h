/* The part of a heatmap that is in sight in one frame, at the level of detail that its pixels can show. */
#pragma once

#include "cls-cell.h"
#include "cls-heatmap.h"

typedef struct
{
  const ClsHeatmap *heatmap;
  ClsPlacement place;
  ClsPalette palette;
  double gap; /* pixels left bare after each cell */

  const ClsLevel *level;
  ClsSpot start; /* in the level's cells, as are the sizes */
  int width, height;
  guint8 *touches; /* a ClsTouch for each cell, row by row */
} ClsFrame;

/* How @heatmap's cells are coloured where their shorter side is @cell_size pixels. */
ClsPalette cls_heatmap_get_palette (const ClsHeatmap *heatmap, double cell_size);

/* Borrows @heatmap. */
void cls_frame_init (ClsFrame *self, const ClsHeatmap *heatmap);
void cls_frame_clear (ClsFrame *self);

/* Paints every cell's colour and pattern. */
void cls_frame_fill (const ClsFrame *self, cairo_t *cr);

/* A cell's box less the gap. @x and @y count from the frame's start. */
ClsBox cls_frame_get_box (const ClsFrame *self, int x, int y);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ClsFrame, cls_frame_clear)
