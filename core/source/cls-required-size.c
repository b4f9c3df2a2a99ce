#include "cls-required-size.h"

#include "cls-node.h"
#include "cls-value-type.h"

#include <stdlib.h>

/* The attribute's offset in the source follows. */
#define ARRAY_PREFIX "__cls_required_"

typedef struct
{
  gsize *sizes;
  guint count;
} Sizes;

char *
cls_required_sizes_append (const char *text)
{
  g_autoptr (GRegex) pattern =
      g_regex_new ("\\b(?:__)?reqd_work_group_size(?:__)?\\s*\\(", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GString *out = g_string_new (text);
  int start, end;

  for (g_regex_match (pattern, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_match_info_fetch_pos (match, 0, &start, &end);
      g_string_append_printf (out, "\n__constant long " ARRAY_PREFIX "%d[] = { %.*s };", start,
                              (int) cls_text_find_close (text, end - 1, NULL) - end, text + end);
    }
  return g_string_free (out, FALSE);
}

static enum CXChildVisitResult
read_number (CXCursor cursor, CXCursor parent, CXClientData data)
{
  const ClsNode number = { .cursor = cursor };
  Sizes *found = data;
  gint64 value;

  if (parent.kind != CXCursor_InitListExpr)
    return CXChildVisit_Recurse;
  if (found->count < 3 && cls_node_evaluate (&number, &value))
    found->sizes[found->count++] = (gsize) value;
  return CXChildVisit_Continue;
}

static enum CXChildVisitResult
read_array (CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
  ClsSyntax *syntax = data;
  const char *name = cursor.kind == CXCursor_VarDecl
                         ? cls_clang_string_keep (syntax->program, clang_getCursorSpelling (cursor))
                         : "";

  for (guint i = 0; g_str_has_prefix (name, ARRAY_PREFIX) && i < syntax->declarations->len; i++)
    {
      const ClsNode *function = syntax->declarations->pdata[i];

      if (function->end > strtoul (name + strlen (ARRAY_PREFIX), NULL, 10))
        {
          clang_visitChildren (cursor, read_number, &(Sizes){ function->callee->required_size, 0 });
          break;
        }
    }
  return CXChildVisit_Continue;
}

void
cls_required_sizes_read (ClsSyntax *syntax)
{
  clang_visitChildren (clang_getTranslationUnitCursor (syntax->unit), read_array, syntax);
}
