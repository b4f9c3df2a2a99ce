/* Sizes in whole groups, tiles and blocks. */
#pragma once

#include <glib.h>

static inline gsize
cls_divide_up (gsize value, gsize divisor)
{
  return (value + divisor - 1) / divisor;
}

/* Rounds towards minus infinity, so that a byte before a buffer lies in element -1 and not in element 0. */
static inline gint64
cls_divide_down (gint64 value, gint64 divisor)
{
  return value / divisor - (value % divisor < 0);
}

static inline gsize
cls_round_up (gsize value, gsize multiple)
{
  return cls_divide_up (value, multiple) * multiple;
}
