/* conditional-barrier: the barrier is moved out of its condition, or the whole group is let through. */
#include "cls-families.h"

const ClsStatement *
cls_subject_find_divergent (const ClsSubject *subject, const ClsStatement *statement)
{
  const ClsStatement *divergent = NULL;

  for (const ClsStatement *around = statement->parent; around != NULL; around = around->parent)
    if (cls_subject_differs_in_group (subject, around->condition))
      divergent = around;
  return divergent;
}

const ClsStatement *
cls_subject_find_early_exit (const ClsSubject *subject, const ClsStatement *barrier)
{
  const ClsOutline *outline = subject->outline;

  for (guint i = 0; i < outline->statements->len; i++)
    {
      const ClsStatement *choice = outline->statements->pdata[i];

      if (choice->kind == CLS_STATEMENT_IF && choice->otherwise == NULL
          && cls_subject_runs (subject, choice->span.first)
          && cls_statement_contains (choice->parent, barrier->span.first)
          && cls_span_find (outline, choice->body->span, "return break continue") != 0
          && cls_subject_differs_in_group (subject, choice->condition))
        return choice;
    }
  return NULL;
}

const ClsStatement *
cls_subject_lift_to_kernel (const ClsSubject *subject, const ClsStatement *statement)
{
  const ClsOutline *outline = subject->outline;
  const ClsFunction *function = cls_token (outline, statement->span.first)->function;

  if (function == subject->function || subject->function == NULL)
    return statement;
  for (int i = subject->function->body; i < cls_token (outline, subject->function->body)->partner; i++)
    if (cls_span_reaches (outline, (ClsSpan){ i, i }, cls_token (outline, function->name)->text))
      return cls_token (outline, i)->statement;
  return statement;
}

/* Closes the `if` before the barrier, and opens it again if anything follows. */
static void
hoist_barrier (ClsCandidate *candidate, const ClsStatement *barrier, const ClsStatement *choice)
{
  const ClsOutline *outline = candidate->subject->outline;
  g_autofree char *code = cls_span_dup_text (outline, barrier->span);
  g_autofree char *condition = cls_span_dup_text (outline, choice->condition);
  g_autofree char *indent = cls_token_dup_indent (outline, choice->span.first);
  const ClsStatement *block = barrier->parent;

  if (barrier->span.last + 1 == block->span.last || (block != choice->body && block != choice->otherwise))
    {
      cls_candidate_remove (candidate, barrier->span);
      cls_candidate_add_after (candidate, choice, code);
    }
  else if (barrier->span.first == block->span.first + 1)
    {
      cls_candidate_remove (candidate, barrier->span);
      cls_candidate_add_before (candidate, choice, code);
    }
  else
    {
      cls_candidate_remove (candidate, barrier->span);
      cls_candidate_append (candidate, barrier->span.first - 1, "\n%s}\n%s%s\n%sif (%s) {", indent, indent,
                            code, indent, condition);
    }
}

static const ClsStatement *
find_barrier (const ClsSubject *subject, int line)
{
  const ClsOutline *outline = subject->outline;

  for (int i = 1; i < outline->n_code; i++)
    if (cls_token (outline, i)->line == line && cls_token (outline, i)->statement != NULL
        && cls_span_reaches (outline, (ClsSpan){ i, i }, CLS_BARRIERS))
      return cls_token (outline, i)->statement;
  return NULL;
}

static ClsCandidate *
propose_uniform (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding,
                 const ClsStatement *culprit, gboolean leaves)
{
  ClsCandidate *candidate =
      cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_CONDITIONAL_BARRIER, CLS_RANK_TRACED, finding);
  g_autofree char *condition =
      culprit != NULL ? cls_span_dup_text (subject->outline, culprit->condition) : NULL;

  cls_candidate_set_fix (
      candidate, "Let every work-item of the group reach the barrier, and guard only the work around it.");
  candidate->line = culprit != NULL ? cls_token (subject->outline, culprit->span.first)->line : 0;
  if (culprit == NULL)
    cls_candidate_set_reason (candidate,
                              "Only part of the group reaches this barrier, and a barrier needs all of it.");
  else
    cls_candidate_set_reason (
        candidate, "Work-items %s %s (line %d) never reach the barrier, and a barrier needs the whole group.",
        leaves ? "that leave on" : "that fail", condition,
        cls_token (subject->outline, culprit->span.first)->line);
  return candidate;
}

/* What keeps part of the group out: all of an early exit, or the head of an `if` around the barrier. */
static ClsSpan
get_door (const ClsStatement *choice, gboolean leaves)
{
  return leaves ? choice->span : (ClsSpan){ choice->span.first, choice->condition.last + 1 };
}

/* Lets the whole group in, so that what must then be guarded shows as accesses out of bounds. */
static void
propose_open_door (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding,
                   const ClsStatement *choice, gboolean leaves)
{
  ClsCandidate *candidate = propose_uniform (inquiry, subject, finding, choice, leaves);

  cls_candidate_remove (candidate, get_door (choice, leaves));
  candidate->is_first_step = TRUE;
}

static gboolean
declares (const ClsOutline *outline, const ClsStatement *statement)
{
  for (int i = statement->span.first; statement->kind == CLS_STATEMENT_SIMPLE && i < statement->span.last;
       i++)
    if (cls_token (outline, i)->variable != NULL && cls_token (outline, i)->variable->token == i)
      return TRUE;
  return FALSE;
}

/* Puts @condition on each stretch of work within @span, and on no barrier. */
static void
guard_work (ClsCandidate *candidate, ClsSpan span, const char *condition)
{
  const ClsOutline *outline = candidate->subject->outline;

  for (int i = span.first; i <= span.last; i++)
    {
      const ClsStatement *statement = cls_token (outline, i)->statement;

      if (statement->span.first != i || statement->kind == CLS_STATEMENT_BLOCK
          || cls_span_reaches (outline, statement->span, CLS_BARRIERS))
        continue;
      if (!declares (outline, statement))
        cls_candidate_prepend (candidate, i, "if (%s) ", condition);
      i = statement->span.last;
    }
}

/* The whole group goes on, and those that were kept out do nothing but wait. */
static void
propose_idle_wait (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding,
                   const ClsStatement *choice, gboolean leaves)
{
  ClsCandidate *candidate = propose_uniform (inquiry, subject, finding, choice, leaves);
  g_autofree char *text = cls_span_dup_text (subject->outline, choice->condition);
  g_autofree char *condition = leaves ? g_strdup_printf ("!(%s)", text) : g_strdup (text);

  candidate->keeps_values = TRUE;
  cls_candidate_remove (candidate, get_door (choice, leaves));
  guard_work (candidate,
              leaves ? (ClsSpan){ choice->span.last + 1, choice->parent->span.last } : choice->body->span,
              condition);
}

/* A loop that each work-item starts at its own id turns as often for all if its test leaves that id out. */
static void
propose_even_turns (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding,
                    const ClsStatement *loop)
{
  const ClsOutline *outline = subject->outline;
  int counter = loop->condition.first;

  for (guint d = 0; cls_token_is (outline, counter + 1, "<") && d < subject->launch->global.dimensions; d++)
    {
      ClsCandidate *candidate = propose_uniform (inquiry, subject, finding, loop, FALSE);
      g_autofree char *id = cls_subject_name_id (subject, CLS_VARIABLE_LOCAL_ID, d, counter);

      cls_candidate_append (candidate, counter, " - %s", id);
      candidate->is_first_step = TRUE;
    }
}

static void
propose_hoisting (ClsCandidate *candidate, const ClsStatement *choice)
{
  const ClsOutline *outline = candidate->subject->outline;

  for (int i = choice->span.first; i <= choice->span.last; i++)
    {
      const ClsStatement *statement = cls_token (outline, i)->statement;

      if (statement->span.first == i && statement->kind == CLS_STATEMENT_SIMPLE
          && statement->parent->kind == CLS_STATEMENT_BLOCK
          && cls_span_reaches (outline, statement->span, CLS_BARRIERS))
        hoist_barrier (candidate, statement, choice);
    }
  candidate->keeps_values = TRUE;
  cls_candidate_set_fix (candidate, "Move the barrier out of the %s on line %d.",
                         choice->kind == CLS_STATEMENT_IF ? "if" : "loop",
                         cls_token (outline, choice->span.first)->line);
}

void
cls_propose_uniform_barriers (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsFinding *finding = cls_inquiry_find (inquiry, subject, CLS_KIND_BARRIER_DIVERGENCE, NULL);
  const ClsStatement *barrier = finding != NULL ? find_barrier (subject, finding->line) : NULL;
  const ClsStatement *around, *culprit;
  ClsCandidate *candidate;

  if (finding == NULL)
    return;
  if (barrier != NULL && cls_subject_find_divergent (subject, barrier) == NULL
      && cls_subject_find_early_exit (subject, barrier) == NULL)
    barrier = cls_subject_lift_to_kernel (subject, barrier);
  around = barrier != NULL ? cls_subject_find_divergent (subject, barrier) : NULL;
  culprit = barrier != NULL && around == NULL ? cls_subject_find_early_exit (subject, barrier) : around;
  candidate = propose_uniform (inquiry, subject, finding, culprit, culprit != around);

  if (around != NULL)
    propose_hoisting (candidate, around);
  if (culprit != NULL && culprit->kind == CLS_STATEMENT_LOOP)
    propose_even_turns (inquiry, subject, finding, culprit);
  else if (culprit != NULL && culprit->otherwise == NULL)
    {
      propose_open_door (inquiry, subject, finding, culprit, culprit != around);
      propose_idle_wait (inquiry, subject, finding, culprit, culprit != around);
    }
}
