/* Searches for the sizes with which an operation's default variant runs fastest on a device. */
#pragma once

#include "cls-engine.h"
#include "cls-tuning.h"

typedef struct
{
  ClsOperationKind operation;
  ClsType type;
  gsize size;    /* the side of the matrices, or 0 for one that suits the device */
  double budget; /* seconds, after which no further trial starts */
  ClsProgress progress;
} ClsTuneOptions;

typedef struct
{
  gsize size;
  guint n_trials;
  const char *unit; /* of the rates */
  ClsTuning best;   /* the shipped sizes, unless others were clearly faster, and right */
  double best_rate, shipped_rate;
} ClsTuneResult;

/* Remembers the best, for every later request on this device. */
gboolean cls_tune (ClsEngine *engine, const ClsTuneOptions *options, ClsTuneResult *result,
                   GCancellable *cancellable, GError **error);
