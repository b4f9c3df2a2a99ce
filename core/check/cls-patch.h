/* The edits of a fix, line by line, with a little context. A patch is a GArray of ClsPatchLine. */
#pragma once

#include <glib.h>

typedef struct
{
  char mark; /* ' ', '-' or '+' */
  char *file;
  int line; /* before the fix; for an added line, the one that it stands before */
  char *text;
} ClsPatchLine;

GArray *cls_patch_new (void);
void cls_patch_add (GArray *patch, char mark, const char *file, int line, const char *text);

/* To and from a unified diff. Both give NULL for NULL. */
char *cls_patch_to_text (const GArray *patch);
GArray *cls_patch_parse (const char *diff);
