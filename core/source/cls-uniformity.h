/* Finds the barriers that a group may not reach as one.
 *
 * Most barriers stand under conditions made of sizes, arguments and group ids, which are the same
 * throughout a group. Proving that spares them the cost of masking (kernels/trace/barrier.cl). */
#pragma once

#include "cls-syntax.h"

/* Sets has_barrier on the nodes, and has_copies, may_diverge and is_masked on the functions.
 * @masks_all_choices also masks barriers under conditions that are uniform: PoCL miscompiles those once hooks
 * branch beside them. */
void cls_uniformity_analyze (ClsSyntax *syntax, gboolean masks_all_choices);
