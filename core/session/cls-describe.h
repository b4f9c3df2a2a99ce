/* Short, translated phrases for the parts of a run. */
#pragma once

#include "cls-report.h"

/* "(2, 0)", or "(2, 0) of pivot-3" where the case has several launches. It serves for a group's id too. */
char *cls_describe_work_item (const ClsRun *run, guint launch, const ClsWorkItem *work_item);
char *cls_describe_range (const ClsRange *range); /* "16×16" */

/* "B[1, 0]". For memory that is not a buffer of the case, @buffer is -1 and @object names it. */
char *cls_describe_cell (const ClsRun *run, guint launch, int buffer, int object, gint64 index);

char *cls_describe_access (const ClsRun *run, const ClsAccess *access); /* "reads B[1, 0] = 46" */
char *cls_describe_access_briefly (const ClsAccess *access);            /* "reads 46" */
char *cls_describe_totals (const ClsTrace *trace);                      /* "8 reads, 1 write" */
char *cls_describe_seconds (double seconds);                            /* "0.42 ms" */

/* What a cell should hold, with no more digits than a buffer of @type has. Returns @text. */
const char *cls_comparison_format_expected (const ClsComparison *comparison, ClsType type, gsize row,
                                            gsize column, char text[CLS_NUMBER_TEXT_SIZE]);
