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
} ClsTile;

void cls_tile_init (ClsTile *self, const ClsHeatmap *heatmap);
void cls_tile_clear (ClsTile *self);

/* Paints every cell's colour and pattern. */
void cls_tile_fill (const ClsTile *self, cairo_t *cr);

/* A cell's box less the gap. @x and @y count from the tile's start. */
ClsBox cls_tile_get_box (const ClsTile *self, int x, int y);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ClsTile, cls_tile_clear)
