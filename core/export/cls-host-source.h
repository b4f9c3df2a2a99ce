/* A source with the files that it includes put in place, so that it builds from a string anywhere. */
#pragma once

#include "cls-case.h"

char *cls_host_source_flatten (const ClsCase *kase, const ClsLaunch *launch, GError **error);
