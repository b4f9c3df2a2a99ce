/* The true results of integer operations, which never wrap. */
#pragma once

#include "cls-recipe.h"

/* The result's cells, row by row: exact wherever 64 bits can hold them. Not for an inverse. */
ClsNumber *cls_integer_reference_compute (const ClsRecipe *recipe);

/* The sum of all of @matrix's cells, likewise. */
ClsNumber cls_integer_reference_total (const ClsMatrix *matrix);
