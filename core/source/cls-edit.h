/* Changes to the user's own text, made at the ranges of the tree's nodes.
 *
 * A list of edits is a GArray of ClsTextEdit, sorted by place. An edit that is in the list already is not
 * added again. Each function that takes a range or a node returns FALSE, and adds nothing, where no text of
 * a file spells it. */
#pragma once

#include "cls-text-range.h"

struct ClsNode;

/* Puts @text in place of the bytes from @start up to @end. It owns its strings. */
typedef struct
{
  char *file;
  gsize start, end;
  int line; /* of the range that it was made at */
  char *text;
} ClsTextEdit;

GArray *cls_edits_new (void);
void cls_edits_add (GArray *edits, const ClsTextEdit *edit); /* a copy of it */

gboolean cls_edits_replace (GArray *edits, const ClsTextRange *range, const char *text);
gboolean cls_edits_prepend (GArray *edits, const ClsTextRange *range, const char *text);
gboolean cls_edits_append (GArray *edits, const ClsTextRange *range, const char *text);

/* Takes @range out with the blanks after it, and with its line if that is left empty. */
gboolean cls_edits_remove (GArray *edits, const ClsTextRange *range);

/* These add the lines of @code beside @statement, indented like it, and braces where it stood alone. */
gboolean cls_edits_add_before (GArray *edits, const struct ClsNode *statement, const char *code);
gboolean cls_edits_add_after (GArray *edits, const struct ClsNode *statement, const char *code);

/* @text, which is that of @file, with the edits made. NULL where two overlap, or one is for another file. */
char *cls_edits_apply (const GArray *edits, const char *file, const char *text);
