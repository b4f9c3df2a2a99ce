/* The numbers in reqd_work_group_size(). They may be expressions, and libclang shows nothing inside an
 * attribute. So each list is repeated after the source as an array's initializer, which it can evaluate. */
#include "cls-parser.h"

#include <stdlib.h>

/* The attribute's offset in the source follows. */
#define ARRAY_PREFIX "__cls_required_"

typedef struct
{
  gsize *sizes;
  guint count;
} Sizes;

char *
cls_required_sizes_append (const ClsTree *tree)
{
  GString *out = g_string_new (tree->text);

  for (const ClsToken *token = tree->tokens; token->kind != CLS_LEXEME_END; token++)
    {
      const ClsToken *open = token + 1;
      const gboolean is_attribute = cls_token_has_text (token, "reqd_work_group_size")
                                    || cls_token_has_text (token, "__reqd_work_group_size__");

      if (is_attribute && cls_token_has_text (open, "(") && open->partner != NULL)
        g_string_append_printf (out, "\n__constant long " ARRAY_PREFIX "%u[] = { %.*s };", token->start,
                                (int) (open->partner->start - open->end), tree->text + open->end);
    }
  return g_string_free (out, FALSE);
}

static enum CXChildVisitResult
read_number (CXCursor cursor, CXCursor parent, CXClientData data)
{
  Sizes *found = data;
  CXEvalResult result;

  if (parent.kind != CXCursor_InitListExpr)
    return CXChildVisit_Recurse;
  result = clang_Cursor_Evaluate (cursor);
  if (result == NULL)
    return CXChildVisit_Continue;
  if (found->count < 3 && clang_EvalResult_getKind (result) == CXEval_Int)
    found->sizes[found->count++] = (gsize) clang_EvalResult_getAsLongLong (result);
  clang_EvalResult_dispose (result);
  return CXChildVisit_Continue;
}

static enum CXChildVisitResult
read_array (CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
  ClsParser *parser = data;
  const char *name =
      cursor.kind == CXCursor_VarDecl ? cls_parser_keep (parser, clang_getCursorSpelling (cursor)) : "";

  for (guint i = 0; g_str_has_prefix (name, ARRAY_PREFIX) && i < parser->tree->roots->len; i++)
    {
      const ClsNode *root = parser->tree->roots->pdata[i];

      if (root->function != NULL && root->end > strtoul (name + strlen (ARRAY_PREFIX), NULL, 10))
        {
          clang_visitChildren (cursor, read_number,
                               &(Sizes){ ((ClsFunction *) root->function)->required_size, 0 });
          break;
        }
    }
  return CXChildVisit_Continue;
}

void
cls_required_sizes_read (ClsParser *parser)
{
  clang_visitChildren (clang_getTranslationUnitCursor (parser->unit), read_array, parser);
}
