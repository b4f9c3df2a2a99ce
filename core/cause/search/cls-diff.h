/* The difference between two cases, as a person would read it. */
#pragma once

#include "cls-case.h"

/* A unified diff of the sources and of the case file. Empty where the two are alike. */
char *cls_diff_cases (const ClsCase *before, const ClsCase *after);

/* The line of @before that became @line of @after; for a new line, the one that it stands before. */
int cls_diff_trace_line (const char *before, const char *after, int line);
