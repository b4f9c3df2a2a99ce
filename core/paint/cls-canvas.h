/* What every painter shares: the colours of the page, and pictures as files. */
#pragma once

#include "base/cls-error.h"

#include <pango/pangocairo.h>

typedef struct ClsTheme ClsTheme;

const ClsTheme *cls_theme_get (gboolean is_dark);
