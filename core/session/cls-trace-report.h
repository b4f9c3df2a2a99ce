/* A trace as text or JSON. */
#pragma once

#include "cls-trace.h"

char *cls_trace_to_json (const ClsTrace *self, const ClsRun *run);
char *cls_trace_to_text (const ClsTrace *self, const ClsRun *run);
