/* A line chart of rates over sizes. Each series has a marker of its own as well as a colour. */
#pragma once

#include "cls-canvas.h"

typedef struct ClsChart ClsChart;

/* The x axis is logarithmic, with a tick at each size. */
ClsChart *cls_chart_new (const char *title, const char *x_label, const char *y_label);
void cls_chart_free (ClsChart *self);

/* A series begins with its first point. Points that are not finite and positive are left out. */
void cls_chart_add_point (ClsChart *self, const char *series, double x, double y);

void cls_chart_paint (const ClsChart *self, cairo_t *cr, const ClsTheme *theme, double width, double height);
gboolean cls_chart_save (const ClsChart *self, const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsChart, cls_chart_free)
