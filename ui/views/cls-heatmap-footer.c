#include "cls-heatmap-footer.h"

#include "cls-widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define SIDE_MARGIN 3

struct _ClsHeatmapFooter
{
  GtkWidget parent_instance;
  ClsHeatmapView *view;
  gint64 centre; /* of the strip; held still while the pointer is on it */
  gboolean is_under_pointer;
  gboolean drags_low, drags_high;
};

G_DEFINE_FINAL_TYPE (ClsHeatmapFooter, cls_heatmap_footer, GTK_TYPE_WIDGET)

static ClsBox
get_legend_box (ClsHeatmapFooter *self)
{
  return (ClsBox){ 0, gtk_widget_get_height (GTK_WIDGET (self)) - CLS_LEGEND_HEIGHT,
                   gtk_widget_get_width (GTK_WIDGET (self)), CLS_LEGEND_HEIGHT };
}

static gboolean
get_strip (ClsHeatmapFooter *self, ClsStrip *strip)
{
  const ClsHeatmap *heatmap = cls_heatmap_view_get_heatmap (self->view);
  const int width = gtk_widget_get_width (GTK_WIDGET (self)) - 2 * SIDE_MARGIN;

  if (heatmap == NULL || width < 1 || gtk_widget_get_height (GTK_WIDGET (self)) < CLS_FOOTER_FULL_HEIGHT)
    return FALSE;
  *strip = cls_strip_make (heatmap, (ClsBox){ SIDE_MARGIN, 0, width, CLS_STRIP_HEIGHT }, self->centre);
  return TRUE;
}

/* The cell whose index the strip spells out: the one hovered over, stepped to, or selected. */
static gboolean
find_pointed (ClsHeatmapFooter *self, const ClsHeatmap *heatmap, gint64 *index)
{
  const ClsMark *step = cls_heatmap_find_step (heatmap);

  if (cls_heatmap_view_get_hover (self->view, index))
    return TRUE;
  *index = step != NULL ? step->index : heatmap->cursor;
  return step != NULL || heatmap->has_cursor;
}

static void
cls_heatmap_footer_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ClsHeatmapFooter *self = CLS_HEATMAP_FOOTER (widget);
  const ClsHeatmap *heatmap = cls_heatmap_view_get_heatmap (self->view);
  gboolean is_pointing;
  gint64 pointed;
  ClsStrip strip;
  cairo_t *cr;

  if (heatmap == NULL)
    return;

  is_pointing = find_pointed (self, heatmap, &pointed);
  if (!self->is_under_pointer)
    self->centre = is_pointing ? pointed
                   : heatmap->marks != NULL && heatmap->marks->cells->len > 0
                       ? g_array_index (heatmap->marks->cells, ClsMark, 0).index
                       : 0;

  cr = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget)));
  if (get_strip (self, &strip))
    cls_strip_paint (&strip, cr, is_pointing ? &pointed : NULL);
  cls_legend_paint (heatmap, cr, get_legend_box (self));
  cairo_destroy (cr);
}

static gboolean
hit_strip (ClsHeatmapFooter *self, double x, double y, gint64 *index)
{
  ClsStrip strip;

  return y < CLS_STRIP_HEIGHT && get_strip (self, &strip) && cls_strip_hit (&strip, x, index);
}

static void
on_motion (ClsHeatmapFooter *self, double x, double y)
{
  gint64 index;

  self->is_under_pointer = TRUE;
  cls_heatmap_view_set_hover (self->view, hit_strip (self, x, y, &index) ? &index : NULL);
}

static void
on_leave (ClsHeatmapFooter *self)
{
  self->is_under_pointer = FALSE;
  cls_heatmap_view_set_hover (self->view, NULL);
}

static void
on_released (ClsHeatmapFooter *self, int n_presses, double x, double y)
{
  gint64 index;

  if (hit_strip (self, x, y, &index))
    cls_heatmap_view_pick (self->view, index, FALSE);
  else if (n_presses == 2)
    cls_heatmap_view_set_range (self->view, NULL);
}

static double
get_fraction_at (ClsHeatmapFooter *self, double x)
{
  const ClsBox bar = cls_legend_get_bar (get_legend_box (self));

  return CLAMP ((x - bar.x) / bar.width, 0, 1);
}

static void
on_drag_begun (ClsHeatmapFooter *self, double x, double y)
{
  const ClsHeatmap *heatmap = cls_heatmap_view_get_heatmap (self->view);
  const ClsInterval *whole, *range;

  self->drags_low = self->drags_high = FALSE;
  if (heatmap == NULL || y < get_legend_box (self).y)
    return;

  whole = &heatmap->mosaic->layer->range;
  range = heatmap->has_range ? &heatmap->range : whole;
  self->drags_low =
      get_fraction_at (self, x) < cls_interval_get_fraction (whole, cls_interval_get_value (range, 0.5));
  self->drags_high = !self->drags_low;
}

static void
on_dragged (ClsHeatmapFooter *self, double dx, G_GNUC_UNUSED double dy, GtkGestureDrag *drag)
{
  const ClsHeatmap *heatmap = cls_heatmap_view_get_heatmap (self->view);
  ClsInterval range;
  double x;

  if (heatmap == NULL || !(self->drags_low || self->drags_high) || dx == 0)
    return;

  gtk_gesture_drag_get_start_point (drag, &x, NULL);
  range = heatmap->has_range ? heatmap->range : heatmap->mosaic->layer->range;
  *(self->drags_low ? &range.low : &range.high) =
      cls_interval_get_value (&heatmap->mosaic->layer->range, get_fraction_at (self, x + dx));
  if (range.low < range.high)
    cls_heatmap_view_set_range (self->view, &range);
}

static gboolean
cls_heatmap_footer_query_tooltip (GtkWidget *widget, G_GNUC_UNUSED int x, int y,
                                  G_GNUC_UNUSED gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (
      tooltip,
      y < get_legend_box (CLS_HEATMAP_FOOTER (widget)).y
          ? _ ("The buffer as the kernel sees it: one long row of elements, counted by a single index")
          : _ ("The colour scale, under a histogram of the values. Drag an end to narrow it; double-click to "
               "reset it"));
  return TRUE;
}

void
cls_heatmap_footer_watch (ClsHeatmapFooter *self, ClsHeatmapView *view)
{
  self->view = view;
  g_signal_connect_object (view, "changed", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (view, "hovered", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}

static void
cls_heatmap_footer_class_init (ClsHeatmapFooterClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->snapshot = cls_heatmap_footer_snapshot;
  widget_class->query_tooltip = cls_heatmap_footer_query_tooltip;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
cls_heatmap_footer_init (ClsHeatmapFooter *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *click = gtk_gesture_click_new (), *drag = gtk_gesture_drag_new ();

  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begun), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_dragged), self);
  gtk_widget_add_controller (GTK_WIDGET (self), motion);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  cls_widget_set_accessible_label (self, _ ("Flat buffer and colour scale"));
}
