/* Judges a float against a value that the case states. Nothing is known of how that was computed, and a cell
 * near zero may be what is left of large terms. So a cell that is not near its own value, and yet near enough
 * for the largest, is in doubt until the kernel has shown how much that cell depends on its inputs. */
#pragma once

#include "cls-comparison.h"

typedef struct
{
  double share;    /* of its own magnitude, by which a cell may be off */
  double roundoff; /* of the buffer's type */
  double largest;  /* finite expected magnitude */
  double typical;  /* the median of those that are more than noise */
  gboolean are_whole;
  int n_decimals, n_digits; /* the most that any value was written with; 0 where they were not rounded so */
} ClsStatedValues;

/* What is known of the kernel, for a cell in doubt. */
typedef struct
{
  double largest_input;
  gboolean was_disturbed; /* a run on inputs that were changed by @share changed some result */
  double movement;        /* how far that moved this cell */
  /* The most by which a small cell whose first digit is right is too low, and too high. Noise goes both ways.
   */
  double below, above;
} ClsSensitivity;

void cls_stated_values_init (ClsStatedValues *self, const double *values, gsize n_values, ClsType type);

/* For a cell that is off by @error, which is finite and not zero. */
ClsCellVerdict cls_stated_values_judge (const ClsStatedValues *self, double expected, double error);

/* Whether @error could be what is left of inputs that cancel, even where all expected values are small. */
gboolean cls_stated_values_may_cancel (const ClsStatedValues *self, double error, double largest_input);

/* Adds what this cell in doubt shows of the kernel's noise. */
void cls_stated_values_note_noise (const ClsStatedValues *self, double expected, double actual,
                                   ClsSensitivity *sensitivity);

/* For a cell in doubt. It may stay so. */
ClsCellVerdict cls_stated_values_reconsider (const ClsStatedValues *self, double expected, double actual,
                                             const ClsSensitivity *sensitivity);
