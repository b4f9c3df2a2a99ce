#include "cls-text-range.h"

#include <string.h>

ClsTextRange
cls_text_range_join (const ClsTextRange *first, const ClsTextRange *last)
{
  ClsTextRange joined = *first;

  if (first->text != last->text || first->in_macro != last->in_macro || first->start > last->start)
    return (ClsTextRange){ 0 };
  joined.end = last->end;
  if (first->start != last->start || first->end != last->end)
    joined.macro = NULL;
  return joined;
}

char *
cls_text_range_dup_text (const ClsTextRange *self)
{
  return cls_text_range_is_empty (self) ? g_strdup ("")
                                        : g_strndup (self->text + self->start, self->end - self->start);
}

char *
cls_text_range_dup_indent (const ClsTextRange *self)
{
  guint start = self->start;

  if (cls_text_range_is_empty (self))
    return g_strdup ("");
  while (start > 0 && self->text[start - 1] != '\n')
    start--;
  return g_strndup (self->text + start, strspn (self->text + start, " \t"));
}
