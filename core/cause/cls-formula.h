/* Index formulas: for each access in the source, the index that it really used, fitted from the trace as
 * a sum of multiples of ids and loop counters, and held against what the buffer's layout needs. */
#pragma once

#include "device/cls-engine.h"

typedef enum
{
  CLS_VARIABLE_GLOBAL_ID,
  CLS_VARIABLE_LOCAL_ID,
  CLS_VARIABLE_GROUP_ID,
  CLS_VARIABLE_COUNTER,
  CLS_VARIABLE_TURN, /* how often the work-item had made this access before, as when a pointer walks */
} ClsVariableKind;

typedef struct
{
  ClsVariableKind kind;
  guint which; /* an id's dimension, or a counter's place in the site */
  char *name;  /* the user's variable that holds it, else "get_global_id(0)" and the like */
  gint64 coefficient;
  gint64 min, max; /* the values that the variable took */
} ClsTerm;

/* Indexes count the elements that cls_run_describe_object() gives. */
typedef struct
{
  guint launch, site;
  ClsLocation location; /* lent by the run */
  int object;           /* in the launch's program */
  int buffer;           /* in the case; -1 for a local or constant array */
  char *buffer_name;
  gboolean is_write;
  gint64 min_index, max_index;

  gboolean is_affine; /* else there are no terms, and @text is NULL */
  GArray *terms;      /* of ClsTerm, the longest step first */
  gint64 constant;
  char *text;  /* "3·y + k" */
  char *needs; /* "128·row + column"; NULL for a single row or column */

  gsize stride; /* the step between rows (in column order, columns) that it used; 0 where it shows none */
  gboolean
      disagrees;  /* @stride is not the layout's: wrap the buffer at @stride to see it as the kernel does */
  char *sentence; /* "A is read at 3·y + k, but its rows are 128 long." Never NULL */
} ClsFormula;

/* Replays the traced @run and returns its ClsFormula, by launch and then in source order. Launches that
 * repeat a kernel each have their own. @launch may be CLS_EVERY_LAUNCH. Keep @run for as long as them. */
GPtrArray *cls_formulas_fit (ClsEngine *engine, const ClsRun *run, int launch, GCancellable *cancellable,
                             GError **error);
