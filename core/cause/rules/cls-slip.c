/* What the edits of one word or operator have in common: where they may stand, and how they are proposed. */
#include "cls-families.h"

#define TWIN_DISTANCE 2 /* lines */
#define MAX_TWINS 3     /* of one slip */

static gboolean
is_in_constant (const ClsOutline *outline, int token)
{
  if (cls_token_is (outline, token, ")"))
    token = cls_token (outline, token)->partner;
  for (int opening = cls_token_find_opening (outline, token); opening != 0;
       opening = cls_token_find_opening (outline, opening))
    {
      int before = opening - 1;

      while (cls_token_is (outline, before, "]"))
        before = cls_token (outline, before)->partner - 1;
      if (cls_token_is (outline, before, "sizeof __attribute__ vec_step " CLS_ID_CALLS " " CLS_SIZE_CALLS)
          || (cls_token_is (outline, opening, "{") && cls_token_is (outline, before, "="))
          || (cls_token (outline, before)->variable != NULL
              && cls_token (outline, before)->variable->token == before))
        return TRUE;
    }
  return cls_token_is (outline, token - 1, "case");
}

gboolean
cls_subject_may_switch (const ClsSubject *subject, int token)
{
  const ClsOutline *outline = subject->outline;
  const ClsToken *word = cls_token (outline, token);

  if (!cls_subject_runs (subject, token) || is_in_constant (outline, token)
      || cls_token_is (outline, token - 1, "++ -- . -> ## #") || cls_token_is (outline, token + 1, "## .")
      || cls_token_is_target (outline, token) || (word->variable != NULL && word->variable->token == token)
      || (cls_token_is (outline, token - 1, "&") && !cls_token_is_binary (outline, token - 1)))
    return FALSE;

  /* A macro without variables or calls may serve as an array's size. */
  if (word->macro != NULL && !word->macro->takes_arguments)
    return cls_span_reaches (outline, word->macro->body, CLS_ID_CALLS " " CLS_SIZE_CALLS);
  return TRUE;
}

/* Whether @token is in a condition that keeps part of a group from a barrier. */
static gboolean
decides_barrier (const ClsInquiry *inquiry, const ClsSubject *subject, int token)
{
  const ClsStatement *statement = cls_token (subject->outline, token)->statement;

  return cls_inquiry_find (inquiry, subject, CLS_KIND_BARRIER_DIVERGENCE, NULL) != NULL && statement != NULL
         && cls_span_contains (statement->condition, token)
         && cls_span_reaches (subject->outline, statement->span, CLS_BARRIERS " return break continue");
}

ClsCandidate *
cls_propose_slip (ClsInquiry *inquiry, const ClsSubject *subject, ClsCause cause, ClsSpan span,
                  const char *text)
{
  ClsCandidate *candidate = cls_inquiry_propose (
      inquiry, subject,
      decides_barrier (inquiry, subject, span.first) ? CLS_CAUSE_CONDITIONAL_BARRIER : cause, CLS_RANK_SLIP);
  g_autofree char *before = cls_span_dup_text (subject->outline, span);

  candidate->kind_of_switch = CLS_SWITCH_INTEGER;
  cls_candidate_replace (candidate, span, "%s", text);
  cls_candidate_set_fix (candidate, "On line %d, write %s instead of %s.", candidate->line, text, before);
  return candidate;
}

void
cls_propose_swap (ClsInquiry *inquiry, const ClsSubject *subject, ClsCause cause, ClsSpan first,
                  ClsSpan second)
{
  const ClsOutline *outline = subject->outline;
  g_autofree char *a = cls_span_dup_text (outline, first), *b = cls_span_dup_text (outline, second);
  ClsCandidate *candidate;

  if (!cls_subject_is_visible (subject, cls_token (outline, second.first)->variable, first.first)
      || !cls_subject_is_visible (subject, cls_token (outline, first.first)->variable, second.first))
    return;
  candidate = cls_propose_slip (inquiry, subject, cause, first, b);
  cls_candidate_replace (candidate, second, "%s", a);
  cls_candidate_set_reason (candidate, "From line %d on, %s stands where %s belongs and the other way round.",
                            candidate->line, a, b);
  cls_candidate_set_fix (candidate, "Exchange %s and %s there.", a, b);
}

gboolean
cls_subject_read_call (const ClsSubject *subject, int token, const char *calls, gint64 *dimension)
{
  return cls_token_is (subject->outline, token, calls) && cls_subject_may_switch (subject, token)
         && cls_subject_evaluate (subject, cls_span_inside (subject->outline, token + 1), dimension);
}

ClsVariableKind
cls_token_get_id_kind (const ClsOutline *outline, int call)
{
  ClsVariableKind kind = 0;

  while (!cls_token_is (outline, call, cls_get_id_call (kind)))
    kind++;
  return kind;
}

gboolean
cls_subject_is_index (const ClsSubject *subject, const ClsVariable *variable)
{
  gint64 value;

  return cls_subject_is_integer (subject, variable)
         && !cls_subject_evaluate (subject, (ClsSpan){ variable->token, variable->token }, &value)
         && !cls_span_reaches (subject->outline, variable->value, "[");
}

static int
get_token (const ClsCandidate *slip)
{
  return g_array_index (slip->edits, ClsEdit, 0).token;
}

void
cls_propose_twins (ClsInquiry *inquiry, const ClsSubject *subject, guint first, ClsPatternFunc *dup_pattern)
{
  g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func (g_free);

  for (guint i = first, end = inquiry->candidates->len; i < end; i++)
    {
      const ClsCandidate *second = inquiry->candidates->pdata[i];
      guint twins = 0;

      g_ptr_array_add (patterns, second->edits->len == 1 ? dup_pattern (second) : NULL);
      for (guint j = i; patterns->pdata[i - first] != NULL && twins < MAX_TWINS && j-- > first;)
        {
          const ClsCandidate *earlier = inquiry->candidates->pdata[j];
          ClsCandidate *both;

          if (ABS (second->line - earlier->line) > TWIN_DISTANCE
              || g_strcmp0 (patterns->pdata[j - first], patterns->pdata[i - first]) != 0
              || get_token (earlier) == get_token (second))
            continue;
          both = cls_inquiry_propose (inquiry, subject, second->cause,
                                      twins++ == 0 ? MAX (second->rank, CLS_RANK_SLIP) : CLS_RANK_FAR_SLIP);
          cls_candidate_absorb (both, earlier);
          cls_candidate_absorb (both, second);
        }
    }
}
