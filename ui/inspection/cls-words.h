/* The parts of a run by the names that the views call them. */
#pragma once

#include "cls-trace.h"

const ClsLocation *cls_words_locate (const ClsRun *run, guint launch, guint site);

/* "(2, 0)", and "(2, 0) of pivot-3" where the case has several launches. Serves for groups too. */
char *cls_words_name_work_item (const ClsRun *run, guint launch, const ClsWorkItem *work_item);

char *cls_words_format_range (const ClsRange *range); /* "16×16" */

/* "B[1, 0]". @buffer is -1 for other memory, which @object then names. */
char *cls_words_name_cell (const ClsRun *run, guint launch, int buffer, int object, gint64 index);

/* "reads B[1, 0] = 46", "writes C[2] ← 3312" */
char *cls_words_tell_access (const ClsRun *run, const ClsAccess *access);

/* The same without the cell: "reads 46" */
char *cls_words_tell_deed (const ClsAccess *access);

/* "8 reads, 1 write" */
char *cls_words_count_accesses (const ClsTrace *trace);
