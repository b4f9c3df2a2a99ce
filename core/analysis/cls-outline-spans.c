/* Expressions as runs of tokens: where one starts and ends, and which one a traced site stands for. */
#include "cls-outline.h"

#define MAX_DEPTH 4 /* of macros and helpers within each other */

ClsBinding
cls_token_get_binding (const ClsOutline *outline, int token)
{
  static const struct
  {
    const char *words;
    ClsBinding binding;
  } operators[] = {
    { "; { } return else do if for while", CLS_BINDS_NOT },
    { ",", CLS_BINDS_LIST },
    { CLS_ASSIGNMENTS, CLS_BINDS_ASSIGNMENT },
    { "? :", CLS_BINDS_CHOICE },
    { "&& || | ^ & == !=", CLS_BINDS_LOGIC },
    { CLS_COMPARISONS, CLS_BINDS_COMPARISON },
    { "<< >>", CLS_BINDS_SHIFT },
    { "+ -", CLS_BINDS_SUM },
    { "* / %", CLS_BINDS_PRODUCT },
  };

  if (cls_token (outline, token)->kind == CLS_TOKEN_END)
    return CLS_BINDS_NOT;
  if (cls_token_is (outline, token, "+ - * &") && !cls_token_is_binary (outline, token))
    return CLS_BINDS_OPERAND;
  for (gsize i = 0; i < G_N_ELEMENTS (operators); i++)
    if (cls_token_is (outline, token, operators[i].words))
      return operators[i].binding;
  return CLS_BINDS_OPERAND;
}

char *
cls_span_dup_text (const ClsOutline *outline, ClsSpan span)
{
  gsize start = cls_token (outline, span.first)->start, end = cls_token (outline, span.last)->end;

  return g_strndup (outline->text + start, cls_span_is_empty (span) || end < start ? 0 : end - start);
}

char *
cls_span_dup_operand (const ClsOutline *outline, ClsSpan span, ClsBinding binding)
{
  g_autofree char *text = cls_span_dup_text (outline, span);

  for (int i = span.first; i <= span.last; i = cls_token_skip (outline, i))
    if (cls_token_get_binding (outline, i) < binding)
      return g_strconcat ("(", text, ")", NULL);
  return g_steal_pointer (&text);
}

ClsSpan
cls_span_inside (const ClsOutline *outline, int opening)
{
  return (ClsSpan){ opening + 1, MAX (opening, cls_token (outline, opening)->partner - 1) };
}

ClsSpan
cls_span_of_operand (const ClsOutline *outline, int token)
{
  int next = cls_token_skip (outline, token);

  for (;;)
    if (cls_token_is (outline, next, "( ["))
      next = cls_token_skip (outline, next);
    else if (cls_token_is (outline, next, ". ->"))
      next += 2;
    else
      return (ClsSpan){ token, next - 1 };
}

ClsSpan
cls_span_of_type (const ClsOutline *outline, int token)
{
  return (ClsSpan){ token - cls_token_is (outline, token - 1, "unsigned signed"), token };
}

ClsSpan
cls_span_around (const ClsOutline *outline, int token, ClsBinding binding)
{
  int partner = cls_token (outline, token)->partner;
  ClsSpan span = { partner != 0 ? MIN (token, partner) : token, MAX (token, partner) };
  const ClsMacro *macro = cls_token (outline, token)->macro;

  while (cls_token_get_binding (outline, span.first - 1) >= binding
         && !cls_token_is (outline, span.first - 1, "( [")
         && cls_token (outline, span.first - 1)->macro == macro)
    {
      int opening = cls_token (outline, span.first - 1)->partner;

      if (opening != 0 && cls_token_is (outline, opening - 1, "if for while"))
        break;
      span.first = opening != 0 ? MIN (opening, span.first - 1) : span.first - 1;
    }
  while (cls_token_get_binding (outline, span.last + 1) >= binding
         && !cls_token_is (outline, span.last + 1, ") ]"))
    span.last = cls_token_skip (outline, span.last + 1) - 1;
  return span;
}

ClsSpan
cls_span_of_argument (const ClsOutline *outline, int opening, int place)
{
  int closing = cls_token (outline, opening)->partner, first = opening + 1;

  for (int i = first; i <= closing; i = cls_token_skip (outline, i))
    if (i == closing || cls_token_is (outline, i, ","))
      {
        if (place-- == 0)
          return (ClsSpan){ first, i - 1 };
        first = i + 1;
      }
  return (ClsSpan){ 0 };
}

int
cls_span_find (const ClsOutline *outline, ClsSpan span, const char *words)
{
  for (int i = span.first; i <= span.last; i++)
    if (cls_token_is (outline, i, words))
      return i;
  return 0;
}

static gboolean
reaches (const ClsOutline *outline, ClsSpan span, const char *words, GHashTable *seen)
{
  for (int i = span.first; i <= span.last; i++)
    {
      const ClsToken *token = cls_token (outline, i);
      const ClsFunction *function;
      const ClsMacro *macro;

      if (cls_token_is (outline, i, words))
        return TRUE;
      if (token->kind != CLS_TOKEN_NAME || token->variable != NULL
          || !g_hash_table_add (seen, (char *) token->text))
        continue;
      if ((macro = cls_outline_find_macro (outline, token->text)) != NULL
          && reaches (outline, macro->body, words, seen))
        return TRUE;
      if ((function = cls_outline_find_function (outline, token->text)) != NULL
          && reaches (outline, cls_span_inside (outline, function->body), words, seen))
        return TRUE;
    }
  return FALSE;
}

gboolean
cls_span_reaches (const ClsOutline *outline, ClsSpan span, const char *words)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  return reaches (outline, span, words, seen);
}

gboolean
cls_span_equal (const ClsOutline *outline, ClsSpan a, ClsSpan b)
{
  if (a.last - a.first != b.last - b.first)
    return FALSE;
  for (int i = 0; i <= a.last - a.first; i++)
    if (!g_str_equal (cls_token (outline, a.first + i)->text, cls_token (outline, b.first + i)->text))
      return FALSE;
  return TRUE;
}

/* Adds the words that @span expands to, in no order, leaving out parentheses and commas. */
static void
gather_words (const ClsOutline *outline, ClsSpan span, guint depth, GHashTable *words)
{
  for (int i = span.first; i <= span.last; i++)
    {
      const ClsToken *token = cls_token (outline, i);
      const ClsMacro *macro =
          token->kind == CLS_TOKEN_NAME ? cls_outline_find_macro (outline, token->text) : NULL;

      if (macro != NULL && depth < MAX_DEPTH)
        gather_words (outline, macro->body, depth + 1, words);
      else if (!cls_token_is (outline, i, "( ) ,")
               && (token->macro == NULL
                   || cls_span_find (outline, token->macro->parameters, token->text) == 0))
        g_hash_table_add (words, (char *) token->text);
    }
}

static guint
count_missing (GHashTable *words, GHashTable *from)
{
  GHashTableIter iterator;
  gpointer word;
  guint count = 0;

  g_hash_table_iter_init (&iterator, words);
  while (g_hash_table_iter_next (&iterator, &word, NULL))
    count += !g_hash_table_contains (from, word);
  return count;
}

/* The operand that starts at @token: `a[i]`, `vload4 (i, a)`, `*(a + i)`, `*a++`. */
static ClsSpan
read_access (const ClsOutline *self, int token)
{
  ClsSpan span = { 0 };

  if (cls_token_is (self, token, "*") && !cls_token_is_binary (self, token))
    {
      span = (ClsSpan){ token, cls_span_of_operand (self, token + 1).last };
      span.last += cls_token_is (self, span.last + 1, "++ --");
    }
  else if (cls_token (self, token)->kind == CLS_TOKEN_NAME && !cls_token_is (self, token - 1, ". ->")
           && cls_token_get_binding (self, token) == CLS_BINDS_OPERAND)
    span = cls_span_of_operand (self, token);
  return span;
}

ClsSpan
cls_outline_find_access (const ClsOutline *self, int line, const char *expanded, gboolean is_write)
{
  g_autoptr (ClsOutline) site = cls_outline_new (expanded, NULL);
  g_autoptr (GHashTable) wanted = g_hash_table_new (g_str_hash, g_str_equal);
  ClsSpan best = { 0 };
  guint best_distance;

  gather_words (site, (ClsSpan){ 1, site->n_code - 1 }, 0, wanted);
  best_distance = 2 * g_hash_table_size (wanted);
  for (int i = 1; i < self->n_code; i++)
    if (cls_token (self, i)->line == line && !cls_span_is_empty (read_access (self, i)))
      {
        g_autoptr (GHashTable) words = g_hash_table_new (g_str_hash, g_str_equal);
        ClsSpan span = read_access (self, i);
        guint distance;

        gather_words (self, span, 0, words);
        distance = 2 * (count_missing (wanted, words) + count_missing (words, wanted))
                   + (cls_token_is_target (self, span.last) != is_write);
        if (distance < best_distance)
          {
            best = span;
            best_distance = distance;
          }
      }
  return best;
}
