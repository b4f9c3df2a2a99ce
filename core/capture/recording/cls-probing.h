/* Programs make some calls in order to find out: they ask for a GPU, an image format or a build option, try a
 * group size, and go on another way when it is refused. Such a failure is no mistake. */
#pragma once

#include "cls-recording.h"

/* For each of the recording's events, whether it is a failure of that kind. */
gboolean *cls_find_probes (const ClsRecording *recording);
