/* A case in one small picture, for a gallery. */
#pragma once

#include "cls-canvas.h"
#include "cls-report.h"

/* Paints the buffer that shows the first finding best, without rulers or legend, on whatever lies in @cr. */
void cls_thumbnail_paint (const ClsReport *report, cairo_t *cr, const ClsTheme *theme, double width,
                          double height);
