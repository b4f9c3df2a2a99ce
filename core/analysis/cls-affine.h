/* Fits integers exactly as a constant plus multiples of some variables. */
#pragma once

#include <glib.h>

#define CLS_AFFINE_VARIABLES 13

typedef struct
{
  gint64 variables[CLS_AFFINE_VARIABLES];
  gint64 value;
} ClsPoint;

typedef struct
{
  gint64 coefficients[CLS_AFFINE_VARIABLES];
  gint64 constant;
} ClsAffine;

/* Where variables move together, the first of them takes the weight. FALSE where no formula with whole
 * coefficients gives every point. */
gboolean cls_affine_fit (const ClsPoint *points, gsize n_points, ClsAffine *result);
