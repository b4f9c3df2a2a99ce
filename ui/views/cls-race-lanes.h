/* A race as two lanes, one for each work-item, that run down the page and are split at barriers. The
 * accesses that clash stand side by side, joined. Choosing an access brings up its line. */
#pragma once

#include "cls-footprint.h"
#include "cls-view.h"

#define CLS_TYPE_RACE_LANES (cls_race_lanes_get_type ())
G_DECLARE_FINAL_TYPE (ClsRaceLanes, cls_race_lanes, CLS, RACE_LANES, ClsView)

/* Whether @footprint is about a race, and both of its accesses were found. */
gboolean cls_race_lanes_can_show (const ClsFootprint *footprint);
