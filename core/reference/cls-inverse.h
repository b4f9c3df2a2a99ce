/* Inverses and condition numbers on the host, by LAPACK in double precision. */
#pragma once

#include "cls-matrix.h"

/* Fails with CLS_ERROR_SINGULAR where @matrix has no inverse of which @type could hold one right digit,
 * however its rows and columns are scaled. The message calls it @name. */
gboolean cls_inverse_check (const ClsMatrix *matrix, const char *name, ClsType type, GError **error);

/* The inverse, row by row. @bounds gets, for each cell, how far elimination may err at that @roundoff. */
double *cls_inverse_compute (const ClsMatrix *matrix, const char *name, double roundoff, double **bounds,
                             GError **error);
