/* The check of one launch's case: its layouts inferred, its findings explained. */
#pragma once

#include "cls-capture-wishes.h"

/* A first run, on layouts inferred from the recording alone. */
ClsReport *cls_launch_check_quickly (ClsReview *review, ClsWishes *wishes, ClsLaunchCase *launch,
                                     GError **error);

/* Corrects the case from what @first showed, adds what the user expects, and names causes. The report's
 * findings are the caller's to change. */
ClsReport *cls_launch_check_fully (ClsReview *review, ClsWishes *wishes, ClsLaunchCase *launch,
                                   const ClsReport *first, GError **error);

/* Takes from @report what rests on the replay, not on the program: a refusal by a device that the program
 * did not use, a timeout of a launch that the program saw the end of, or a note on padding that is only
 * inferred. */
ClsReport *cls_launch_temper (ClsReview *review, const ClsLaunchCase *launch, const ClsReport *report);
