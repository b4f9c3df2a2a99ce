/* Two ids or counters, each where the other belongs: swapped-dimensions and order-mismatch in the source. */
#include "cls-families.h"

/* An id where it is read: a call, or a variable that holds just that. */
typedef struct
{
  ClsSpan span;
  ClsVariableKind kind;
  guint dimension;
} IdUse;

/* Exchanges dimensions 0 and 1 in every one of @calls. Group ids that disagree with the global ones are just
 * the wrong ids. */
static void
propose_exchanged_dimensions (ClsInquiry *inquiry, const ClsSubject *subject, const char *calls)
{
  const ClsOutline *outline = subject->outline;
  ClsCandidate *candidate =
      cls_inquiry_propose (inquiry, subject, CLS_CAUSE_SWAPPED_DIMENSIONS, CLS_RANK_SLIP);
  gint64 dimension;

  candidate->kind_of_switch = CLS_SWITCH_INTEGER;
  for (int i = 1; i < (int) outline->tokens->len; i++)
    if (cls_subject_read_call (subject, i, calls, &dimension) && dimension < 2)
      cls_candidate_replace (candidate, cls_span_of_operand (outline, i), "%s(%d)",
                             cls_token (outline, i)->text, dimension == 0);
  candidate->is_void |= candidate->edits->len < 2;
  if (g_str_equal (calls, "get_group_id") && cls_subject_uses (subject, "get_global_id"))
    candidate->cause = CLS_CAUSE_WRONG_ID;
  cls_candidate_set_reason (candidate,
                            "The kernel takes dimension 0 for what the launch has in dimension 1, and "
                            "the other way round.");
  cls_candidate_set_fix (candidate, "Exchange 0 and 1 in the calls, from line %d on.", candidate->line);
}

/* The access or the condition that @token is part of, else its whole expression. */
static ClsSpan
find_context (const ClsOutline *outline, int token, gboolean *is_condition)
{
  const ClsStatement *statement = cls_token (outline, token)->statement;
  ClsSpan context = cls_span_around (outline, token, CLS_BINDS_CHOICE);

  *is_condition = statement != NULL && cls_span_contains (statement->condition, token);
  for (int opening = cls_token_find_opening (outline, token);
       !*is_condition && cls_token_is (outline, opening, "( [");
       opening = cls_token_find_opening (outline, opening))
    {
      int name = opening - 1;

      while (cls_token_is (outline, name, "]"))
        name = cls_token (outline, name)->partner - 1;
      context = cls_span_around (outline, opening, CLS_BINDS_CHOICE);
      if (cls_token (outline, name)->kind == CLS_TOKEN_NAME)
        return cls_span_of_operand (outline, name);
    }
  return *is_condition ? statement->condition : context;
}

static void
propose_exchanges (ClsInquiry *inquiry, const ClsSubject *subject, int token)
{
  const ClsOutline *outline = subject->outline;
  const ClsVariable *first = cls_token (outline, token)->variable;
  gboolean is_condition;
  ClsSpan context = find_context (outline, token, &is_condition);

  for (int i = token + 1; i <= context.last; i++)
    {
      const ClsVariable *second = cls_token (outline, i)->variable;
      ClsCandidate *candidate;

      if (second == first || !cls_subject_is_index (subject, second) || !cls_subject_may_switch (subject, i))
        continue;
      candidate = cls_propose_slip (inquiry, subject,
                                    is_condition ? CLS_CAUSE_SWAPPED_DIMENSIONS : CLS_CAUSE_ORDER_MISMATCH,
                                    (ClsSpan){ token, token }, second->name);
      cls_candidate_replace (candidate, (ClsSpan){ i, i }, "%s", first->name);
      cls_candidate_set_reason (
          candidate, "On line %d, %s stands where %s belongs and the other way round%s.", candidate->line,
          first->name, second->name, is_condition ? "" : ", so rows are taken for columns");
      cls_candidate_set_fix (candidate, "Exchange %s and %s on line %d.", first->name, second->name,
                             candidate->line);
    }
}

static gboolean
read_id_use (const ClsSubject *subject, int token, IdUse *use)
{
  const ClsVariable *variable = cls_token (subject->outline, token)->variable;
  gint64 dimension;

  use->span = cls_span_of_operand (subject->outline, token);
  if (variable != NULL)
    return cls_subject_may_switch (subject, token)
           && cls_subject_holds_id (subject, variable, &use->kind, &use->dimension);
  if (!cls_subject_read_call (subject, token, CLS_ID_CALLS, &dimension))
    return FALSE;
  use->kind = cls_token_get_id_kind (subject->outline, token);
  use->dimension = dimension;
  return TRUE;
}

/* Two ids of one kind, each read in a statement of its own: a transposed tile that stays in its place. */
static void
propose_exchanged_neighbours (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;
  IdUse last[CLS_N_ID_KINDS] = { 0 }, use;

  for (int i = 1; i < outline->n_code; i++)
    if (read_id_use (subject, i, &use))
      {
        const IdUse earlier = last[use.kind];
        ClsCause cause =
            use.kind == CLS_VARIABLE_GROUP_ID ? CLS_CAUSE_WRONG_ID : CLS_CAUSE_SWAPPED_DIMENSIONS;

        last[use.kind] = use;
        if (!cls_span_is_empty (earlier.span) && earlier.dimension != use.dimension
            && cls_token (outline, earlier.span.first)->statement != cls_token (outline, i)->statement)
          cls_propose_swap (inquiry, subject, cause, earlier.span, use.span);
      }
}

void
cls_propose_exchanges (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;

  if (subject->launch->global.dimensions > 1)
    {
      propose_exchanged_dimensions (inquiry, subject, CLS_ID_CALLS " " CLS_SIZE_CALLS);
      for (gsize i = 0; i < CLS_N_ID_KINDS; i++)
        propose_exchanged_dimensions (inquiry, subject, cls_get_id_call (i));
      propose_exchanged_neighbours (inquiry, subject);
    }
  for (int i = 1; i < (int) outline->tokens->len; i++)
    if (cls_subject_is_index (subject, cls_token (outline, i)->variable)
        && cls_subject_may_switch (subject, i))
      propose_exchanges (inquiry, subject, i);
}
