#include "cls-neutral.h"

#include "cls-carriers.h"

#include <string.h>

/* How a statement builds on the old value of what it sets. */
typedef enum
{
  COMBINES_NOT,
  COMBINES_AS_SUM, /* or by anything else that 0 leaves unchanged */
  COMBINES_AS_PRODUCT,
  COMBINES_AS_MINIMUM,
  COMBINES_AS_MAXIMUM,
  COMBINES_BY_AND,
  COMBINES_OTHERWISE,
} Combination;

static Combination
read_word (const ClsOutline *outline, int token)
{
  static const char *const words[] = {
    [COMBINES_AS_SUM] = "+ - | ^ || += -= |= ^= ++ -- mad fma mad24 add sub inc dec or xor",
    [COMBINES_AS_PRODUCT] = "* / && *= /= mul24",
    [COMBINES_AS_MINIMUM] = "min fmin",
    [COMBINES_AS_MAXIMUM] = "max fmax",
    [COMBINES_BY_AND] = "& &= and",
  };
  const char *text = cls_token (outline, token)->text;
  g_auto (GStrv) parts = g_strsplit (text, "_", -1);

  /* atomic_min, atom_min, atomic_fetch_min_explicit */
  if (g_str_has_prefix (text, "atom") && parts[1] != NULL)
    text = g_str_equal (parts[1], "fetch") && parts[2] != NULL ? parts[2] : parts[1];
  for (Combination kind = COMBINES_AS_SUM; kind < COMBINES_OTHERWISE; kind++)
    {
      g_auto (GStrv) known = g_strsplit (words[kind], " ", -1);

      if (g_strv_contains ((const char *const *) known, text))
        return kind;
    }
  return COMBINES_OTHERWISE;
}

/* `a < b`, after which @chosen is kept. */
static Combination
read_choice (const ClsOutline *outline, ClsSpan condition, ClsSpan chosen)
{
  int mark = cls_span_find (outline, condition, CLS_COMPARISONS);
  gboolean keeps_left =
      cls_span_equal (outline, chosen, cls_span_around (outline, mark - 1, CLS_BINDS_SHIFT));

  if (mark == 0
      || !(keeps_left
           || cls_span_equal (outline, chosen, cls_span_around (outline, mark + 1, CLS_BINDS_SHIFT))))
    return COMBINES_OTHERWISE;
  return keeps_left == cls_token_is (outline, mark, "< <=") ? COMBINES_AS_MINIMUM : COMBINES_AS_MAXIMUM;
}

/* By the operator that is applied last, or else by the function that is called. */
static Combination
read_value (const ClsOutline *outline, ClsSpan value)
{
  int loosest = value.first;
  ClsBinding binding = CLS_BINDS_OPERAND;

  if (cls_token_is (outline, value.first, "(") && cls_token (outline, value.first)->partner == value.last)
    return read_value (outline, cls_span_inside (outline, value.first));
  for (int i = value.first; i <= value.last; i = cls_token_skip (outline, i))
    if (cls_token_get_binding (outline, i) < binding)
      {
        binding = cls_token_get_binding (outline, i);
        loosest = i;
      }
  if (cls_token_is (outline, loosest, "?"))
    return read_choice (outline, (ClsSpan){ value.first, loosest - 1 },
                        cls_span_around (outline, loosest + 1, CLS_BINDS_LOGIC));
  return read_word (outline, loosest);
}

static gboolean
names (const ClsOutline *outline, ClsSpan span, const ClsVariable *variable)
{
  return cls_span_find (outline, span, variable->name) != 0;
}

/* How the use of a variable at @token changes it. */
static Combination
read_use (const ClsOutline *outline, int token)
{
  const ClsToken *word = cls_token (outline, token);
  const ClsStatement *choice = cls_statement_find_around (word->statement, CLS_STATEMENT_IF);
  int after = cls_span_of_operand (outline, token).last + 1,
      opening = cls_token_find_opening (outline, token);
  ClsSpan value = cls_span_around (outline, after + 1, CLS_BINDS_CHOICE);
  gboolean is_pointer_itself =
      word->variable->is_pointer && after == token + 1 && !cls_token_is (outline, token - 1, "*");

  if (g_str_has_prefix (cls_token (outline, opening - 1)->text, "atom")
      && cls_span_contains (cls_span_of_argument (outline, opening, 0), token))
    return read_word (outline, opening - 1);
  if (is_pointer_itself || !cls_token_is_target (outline, after - 1))
    return COMBINES_NOT;
  if (!cls_token_is (outline, after, "="))
    return read_word (outline, cls_token_is (outline, token - 1, "++ --") ? token - 1 : after);
  if (names (outline, value, word->variable))
    return read_value (outline, value);
  return choice != NULL && names (outline, choice->condition, word->variable)
             ? read_choice (outline, choice->condition, value)
             : COMBINES_NOT;
}

/* How all of @variables are built on, where they agree. */
static Combination
read_uses (const ClsSubject *subject, GHashTable *variables)
{
  Combination found = COMBINES_NOT;

  for (int i = 1; i < subject->outline->n_code; i++)
    {
      const ClsVariable *variable = cls_token (subject->outline, i)->variable;
      Combination one =
          variable != NULL && g_hash_table_contains (variables, variable) && cls_subject_runs (subject, i)
              ? read_use (subject->outline, i)
              : COMBINES_NOT;

      if (one != COMBINES_NOT)
        found = found == COMBINES_NOT || found == one ? one : COMBINES_OTHERWISE;
    }
  return found;
}

/* Whether one of @variables, or a cell of it, is a whole argument of a minimum or a maximum. */
static Combination
read_operands (const ClsSubject *subject, GHashTable *variables)
{
  const ClsOutline *outline = subject->outline;

  for (int i = 1; i < outline->n_code; i++)
    {
      const ClsVariable *variable = cls_token (outline, i)->variable;
      int call = cls_token_find_opening (outline, i) - 1;

      if (variable == NULL || !g_hash_table_contains (variables, variable) || !cls_subject_runs (subject, i))
        continue;
      if (cls_token_is (outline, call, "min fmin max fmax") && cls_token_is (outline, i - 1, "( ,")
          && cls_token_is (outline, cls_span_of_operand (outline, i).last + 1, ", )"))
        return read_word (outline, call);
    }
  return COMBINES_NOT;
}

static const char *
spell (const ClsInquiry *inquiry, Combination combination, ClsType type)
{
  if (cls_inquiry_has_expectation (inquiry)
      && cls_expect_kind_is_extreme (cls_case_get_expectation (inquiry->kase, 0)->kind))
    return cls_inquiry_get_neutral (inquiry, type);

  switch (combination)
    {
    case COMBINES_AS_SUM:
      return "0";
    case COMBINES_AS_PRODUCT:
      return "1";
    case COMBINES_AS_MINIMUM:
    case COMBINES_AS_MAXIMUM:
      return cls_spell_limit (type, combination == COMBINES_AS_MINIMUM);
    case COMBINES_BY_AND:
      return "~0";
    default:
      return NULL;
    }
}

const char *
cls_inquiry_find_start (const ClsInquiry *self, const ClsSubject *subject, const ClsVariable *variable,
                        ClsType type)
{
  g_autoptr (GHashTable) alone = g_hash_table_new (NULL, NULL);

  g_hash_table_add (alone, (gpointer) variable);
  return spell (self, read_uses (subject, alone), type);
}

const char *
cls_inquiry_find_filler (const ClsInquiry *self, const ClsSubject *subject, const ClsVariable *variable,
                         ClsType type)
{
  g_autoptr (GHashTable) receivers = cls_subject_dup_receivers (subject, variable);
  Combination combination = read_uses (subject, receivers);

  if (combination == COMBINES_NOT)
    combination = read_operands (subject, receivers);

  /* Data that goes into no running value is commonly taken to be 0 beyond its edge. */
  return spell (self, combination != COMBINES_NOT ? combination : COMBINES_AS_SUM, type);
}
