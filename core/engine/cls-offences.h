/* Turns the tallies and samples that a traced kernel left into offences. */
#pragma once

#include "cls-state-plan.h"

/* Adds them to @offences, in the order in which they first happened. */
void cls_offences_decode (const ClsRun *run, guint launch, const ClsState *state, GArray *offences);
