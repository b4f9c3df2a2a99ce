/* Writes what a search found into the report. */
#pragma once

#include "cls-search.h"

/* Groups @report's findings by mistake, with the one to act on first. @steps begins with the inquiry into
 * @report. */
void cls_story_tell (ClsReport *report, const ClsSearchStep *steps);
