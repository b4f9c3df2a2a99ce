/* Places in the user's own text, as it stands before the preprocessor. */
#pragma once

#include <glib.h>

/* A line. @file is the source's path as the case names it, or an include's. */
typedef struct
{
  const char *file;
  int line;
} ClsLocation;

/* The bytes from @start up to @end of a file. A range is empty, with a NULL @file, where no stretch of a
 * file spells the thing. One in a macro that the build options define is empty too, but has @in_macro. */
typedef struct
{
  const char *file;
  const char *text; /* all of that file */
  guint start, end;
  int line;
  const struct ClsMacro *macro;    /* the range is exactly one use of this macro; or NULL */
  const struct ClsMacro *in_macro; /* the range lies in this macro's #define; or NULL */
} ClsTextRange;

static inline gboolean
cls_text_range_is_empty (const ClsTextRange *self)
{
  return self->file == NULL;
}

/* From the start of @first to the end of @last. Empty unless they lie, in that order, in one file and in
 * the same #define or none. */
ClsTextRange cls_text_range_join (const ClsTextRange *first, const ClsTextRange *last);

char *cls_text_range_dup_text (const ClsTextRange *self);   /* "" where it is empty */
char *cls_text_range_dup_indent (const ClsTextRange *self); /* the blanks that start its first line */
