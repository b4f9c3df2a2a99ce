/* Matrices made from a rule. The same seed gives the same cells on every machine and in every
 * release, since stored cases rely on it. */
#pragma once

#include "cls-matrix.h"

typedef enum
{
  CLS_GENERATOR_ZEROS,
  CLS_GENERATOR_ONES,
  CLS_GENERATOR_IDENTITY,
  CLS_GENERATOR_IOTA,
  CLS_GENERATOR_RANDOM,
  CLS_GENERATOR_INVERTIBLE,
  CLS_GENERATOR_HILBERT,
  CLS_N_GENERATORS,
} ClsGenerator;

const char *cls_generator_get_name (ClsGenerator generator);
gboolean cls_generator_takes_seed (ClsGenerator generator);

/* Whether the generator can fill such a matrix. */
gboolean cls_generator_validate (ClsGenerator generator, ClsType type, const ClsLayout *layout,
                                 GError **error);

/* While one such matrix is alive, another shares its cells. So a run, its reference result and the trials of
 * a fix generate their inputs once between them. */
ClsMatrix *cls_generate (ClsGenerator generator, guint64 seed, ClsType type, const ClsLayout *layout,
                         GError **error);
