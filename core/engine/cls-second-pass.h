/* Further passes over a traced run, which some of its offences call for. Each adds to what the run says, and
 * says nothing if it fails. */
#pragma once

#include "cls-context.h"

/* Sets same_value on the races between writes that all store one value. */
void cls_find_harmless_races (ClsContext *context, ClsRun *run, guint n_launches);

/* Sets is_unused on the racing or unset reads whose values are thrown away. All launches must have ended. */
void cls_find_unused_reads (ClsContext *context, ClsRun *run);

/* Adds the loop in which @launch timed out, and what it read out of bounds before. */
void cls_find_endless_loop (ClsContext *context, ClsRun *run, guint launch);
