/* Judges a float against a value that the case states. Nothing is known of how that was computed, and a cell
 * near zero may be what is left of large terms. So a cell that is not near its own value, and yet near enough
 * for the largest, is in doubt until the kernel has shown how much that cell depends on its inputs. */
#pragma once

#include "case/cls-comparison.h"

typedef struct
{
  double share;      /* of its own magnitude, by which a cell may be off */
  double roundoff;   /* of the buffer's type */
  double largest;    /* finite expected magnitude */
  double typical;    /* the median of those that are more than noise */
  double last_digit; /* half a unit of the last decimal that any value was written with, or 0 */
} ClsStatedValues;

/* What is known of the kernel, for a cell in doubt. */
typedef struct
{
  double largest_input;
  gboolean was_disturbed; /* a run on inputs that were changed by @share changed some result */
  double movement;        /* how far that moved this cell */
} ClsSensitivity;

void cls_stated_values_init (ClsStatedValues *self, const double *values, gsize n_values, ClsType type);

/* For a cell that is off by @error, which is finite and not zero. */
ClsCellVerdict cls_stated_values_judge (const ClsStatedValues *self, double expected, double error);

/* For one that the first left undecided. It may stay so. */
ClsCellVerdict cls_stated_values_reconsider (const ClsStatedValues *self, double expected, double error,
                                             const ClsSensitivity *sensitivity);
