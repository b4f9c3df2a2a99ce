#include "paint/cls-mosaic.h"

#include <math.h>

static int
rank (guint8 state, double value)
{
  if (state & CLS_STATES_ALARMING)
    return state & CLS_STATE_WRONG ? 5 : 4;
  if (state & CLS_STATE_ABSENT)
    return 0;
  if (state & CLS_STATE_PADDING && (value == 0 || state & CLS_STATE_UNSET))
    return 1;
  return state & CLS_STATE_UNSET ? 2 : 3;
}

static inline gboolean
is_worse (guint8 state, double value, guint8 rival_state, double rival, double centre)
{
  const int lead = (state | rival_state) == 0 ? 0 : rank (state, value) - rank (rival_state, rival);

  return lead != 0 ? lead > 0 : fabs (value - centre) > fabs (rival - centre);
}

static ClsLevel
halve (const ClsMosaic *self, const ClsLevel *fine)
{
  const int across = fine->width > CLS_LEVEL_MIN_SIDE, down = fine->height > CLS_LEVEL_MIN_SIDE;
  const double centre = self->layer->centre;
  g_autofree double *values = g_new (double, fine->width);
  g_autofree guint8 *states = g_malloc (fine->width);
  ClsLevel coarse = {
    .shift_x = fine->shift_x + across,
    .shift_y = fine->shift_y + down,
    .width = (fine->width + across) >> across,
    .height = (fine->height + down) >> down,
  };

  coarse.values = g_new0 (double, coarse.width *coarse.height);
  coarse.states =
      memset (g_malloc (coarse.width * coarse.height), CLS_STATE_ABSENT, coarse.width * coarse.height);
  for (gint64 y = 0; y < fine->height; y++)
    {
      double *worst_values = coarse.values + (y >> down) * coarse.width;
      guint8 *worst_states = coarse.states + (y >> down) * coarse.width;

      cls_mosaic_read (self, fine, (ClsSpot){ 0, y }, fine->width, values, states);
      for (gint64 x = 0; x < fine->width; x++)
        if (is_worse (states[x], values[x], worst_states[x >> across], worst_values[x >> across], centre))
          {
            worst_values[x >> across] = values[x];
            worst_states[x >> across] = states[x];
          }
    }
  return coarse;
}

static void
clear_level (gpointer data)
{
  ClsLevel *level = data;

  g_free (level->values);
  g_free (level->states);
}

ClsMosaic *
cls_mosaic_new (const ClsLayer *layer, gsize stride)
{
  ClsMosaic *self = g_new0 (ClsMosaic, 1);
  ClsLevel level;

  self->layer = cls_layer_ref (layer);
  self->grid = cls_grid_make (layer, stride);
  self->levels = g_array_new (FALSE, FALSE, sizeof (ClsLevel));
  g_array_set_clear_func (self->levels, clear_level);

  level = (ClsLevel){ .width = self->grid.width, .height = self->grid.height };
  g_array_append_val (self->levels, level);
  while (MAX (level.width, level.height) > CLS_LEVEL_MIN_SIDE)
    {
      level = halve (self, &level);
      g_array_append_val (self->levels, level);
    }
  return self;
}

void
cls_mosaic_free (ClsMosaic *self)
{
  g_array_unref (self->levels);
  cls_layer_unref (self->layer);
  g_free (self);
}

const ClsLevel *
cls_mosaic_choose_level (const ClsMosaic *self, double cell_width, double cell_height)
{
  const ClsLevel *level = &g_array_index (self->levels, ClsLevel, 0);
  const ClsLevel *coarsest = level + self->levels->len - 1;

  while (level < coarsest
         && (ldexp (cell_width, level->shift_x) < 1 || ldexp (cell_height, level->shift_y) < 1))
    level++;
  return level;
}

void
cls_mosaic_read (const ClsMosaic *self, const ClsLevel *level, ClsSpot start, gsize count, double *values,
                 guint8 *states)
{
  if (level->values == NULL)
    {
      cls_grid_read (&self->grid, self->layer, start, count, values, states);
      return;
    }

  memcpy (values, level->values + start.y * level->width + start.x, count * sizeof *values);
  memcpy (states, level->states + start.y * level->width + start.x, count);
}
