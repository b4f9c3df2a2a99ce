/* Where a cell's error could be rounding and could be a mistake, the same launches are run on other data, on
 * which the two differ:
 *
 * - A sum or product gets small numbers, on which every order of additions is exact.
 * - For stated values the inputs are disturbed a little, which shows how much rounding could move each cell.
 */
#pragma once

#include "cls-comparison.h"
#include "cls-engine.h"

/* Gives the undecided cells of @comparison, which is of @run and has not been handed out, what verdicts it
 * can. */
void cls_doubts_settle (ClsEngine *engine, const ClsRun *run, ClsComparison *comparison,
                        GCancellable *cancellable);
