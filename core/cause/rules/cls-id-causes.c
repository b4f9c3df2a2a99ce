/* wrong-id. Nothing in a trace says which id was meant, so each is tried in the place of each other, on a
 * switchboard. */
#include "cls-families.h"

static const char *
describe_id (ClsVariableKind kind)
{
  return kind == CLS_VARIABLE_GLOBAL_ID  ? "counts through the whole launch"
         : kind == CLS_VARIABLE_LOCAL_ID ? "starts again in each group"
                                         : "is the same for a whole group";
}

/* A global id holds its group's share already, so nobody means to add that again. */
static gboolean
is_added_to_group (const ClsSubject *subject, int token)
{
  ClsSpan sum = cls_span_around (subject->outline, token, CLS_BINDS_SUM);
  ClsSpan own = cls_span_around (subject->outline, token, CLS_BINDS_PRODUCT);

  return subject->launch->global.dimensions == 1
         && (cls_subject_depends_on (subject, (ClsSpan){ sum.first, own.first - 1 }, "get_group_id")
             || cls_subject_depends_on (subject, (ClsSpan){ own.last + 1, sum.last }, "get_group_id"));
}

static void
propose_other_calls (ClsInquiry *inquiry, const ClsSubject *subject, int token, guint dimension)
{
  ClsSpan span = cls_span_of_operand (subject->outline, token);
  g_autofree char *before = cls_span_dup_text (subject->outline, span);
  ClsVariableKind kind = cls_token_get_id_kind (subject->outline, token);

  for (ClsVariableKind other = 0; other < CLS_N_ID_KINDS; other++)
    for (guint d = 0; d < subject->launch->global.dimensions; d++)
      if ((other != kind) != (d != dimension)
          && (other != CLS_VARIABLE_GLOBAL_ID || !is_added_to_group (subject, token)))
        {
          g_autofree char *after = g_strdup_printf ("%s(%u)", cls_get_id_call (other), d);
          ClsCandidate *candidate = cls_propose_slip (inquiry, subject, CLS_CAUSE_WRONG_ID, span, after);

          if (other != kind)
            cls_candidate_set_reason (candidate, "Line %d uses %s, which %s, where it needs %s, which %s.",
                                      candidate->line, before, describe_id (kind), after,
                                      describe_id (other));
          else
            cls_candidate_set_reason (candidate,
                                      "Line %d takes its id from dimension %u, where it needs dimension %u.",
                                      candidate->line, dimension, d);
        }
}

/* Every call of one kind for another: `get_local_id` throughout a kernel that was tried with one group. */
static void
propose_other_kind (ClsInquiry *inquiry, const ClsSubject *subject, ClsVariableKind kind,
                    ClsVariableKind other)
{
  ClsCandidate *candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_WRONG_ID, CLS_RANK_SLIP);
  gint64 dimension;

  candidate->kind_of_switch = CLS_SWITCH_INTEGER;
  for (int i = 1; i < (int) subject->outline->tokens->len; i++)
    if (cls_subject_read_call (subject, i, cls_get_id_call (kind), &dimension))
      cls_candidate_replace (candidate, cls_span_of_operand (subject->outline, i), "%s(%d)",
                             cls_get_id_call (other), (int) dimension);
  candidate->is_void |= candidate->edits->len < 2;
  cls_candidate_set_reason (candidate, "The kernel uses %s, which %s, where it needs %s, which %s.",
                            cls_get_id_call (kind), describe_id (kind), cls_get_id_call (other),
                            describe_id (other));
  cls_candidate_set_fix (candidate, "Write %s instead of %s, from line %d on.", cls_get_id_call (other),
                         cls_get_id_call (kind), candidate->line);
}

static gboolean
comes_from_id (const ClsSubject *subject, const ClsVariable *variable)
{
  return cls_subject_depends_on (subject, (ClsSpan){ variable->token, variable->token }, CLS_ID_CALLS);
}

/* Whether @token is compared in the condition of an `if` or a `?:`. */
static gboolean
is_guarded (const ClsOutline *outline, int token)
{
  const ClsStatement *statement = cls_token (outline, token)->statement;

  return statement != NULL && statement->kind != CLS_STATEMENT_LOOP
         && cls_token_is (outline, cls_span_around (outline, token, CLS_BINDS_SHIFT).last + 1,
                          CLS_COMPARISONS);
}

static gboolean
is_global_id (const ClsSubject *subject, const ClsVariable *variable)
{
  ClsVariableKind kind;
  guint dimension;

  return variable != NULL && cls_subject_holds_id (subject, variable, &kind, &dimension)
         && kind == CLS_VARIABLE_GLOBAL_ID;
}

/* Whether @token is the counter that a loop tests, and @name something that stays as it is. */
static gboolean
would_never_end (const ClsOutline *outline, int token, const char *name)
{
  const ClsToken *word = cls_token (outline, token);
  const ClsVariable *other = cls_outline_find_variable (outline, name, token);

  return word->statement != NULL && word->statement->kind == CLS_STATEMENT_LOOP
         && cls_span_contains (word->statement->condition, token) && word->variable != NULL
         && word->variable->is_changed && (other == NULL || !other->is_changed);
}

static void
propose_other_name (ClsInquiry *inquiry, const ClsSubject *subject, int token, const char *name,
                    ClsCause cause)
{
  ClsCandidate *candidate;

  if (cls_token_is (subject->outline, token, name) || would_never_end (subject->outline, token, name))
    return;

  /* Testing one id where another overruns leaves that one without a guard, unless it also skips work. */
  if (is_guarded (subject->outline, token) && cls_inquiry_has (inquiry, CLS_KIND_OUT_OF_BOUNDS)
      && !cls_inquiry_has (inquiry, CLS_KIND_UNWRITTEN_OUTPUT)
      && is_global_id (subject, cls_token (subject->outline, token)->variable))
    cause = CLS_CAUSE_MISSING_GUARD;
  candidate = cls_propose_slip (inquiry, subject, cause, (ClsSpan){ token, token }, name);
  cls_candidate_set_reason (candidate, "Line %d uses %s where it needs %s.", candidate->line,
                            cls_token (subject->outline, token)->text, name);
}

static void
propose_other_ids (ClsInquiry *inquiry, const ClsSubject *subject, int token)
{
  for (ClsVariableKind kind = 0; kind < CLS_N_ID_KINDS; kind++)
    for (guint d = 0; d < subject->launch->global.dimensions; d++)
      if (kind == CLS_VARIABLE_GLOBAL_ID
              ? !is_added_to_group (subject, token)
              : cls_subject_uses (subject, "get_local_id get_group_id get_local_size barrier"))
        {
          g_autofree char *name = cls_subject_name_id (subject, kind, d, token);

          propose_other_name (inquiry, subject, token, name, CLS_CAUSE_WRONG_ID);
        }
}

static void
propose_other_variables (ClsInquiry *inquiry, const ClsSubject *subject, int token)
{
  const ClsVariable *used = cls_token (subject->outline, token)->variable;

  for (guint i = 0; i < subject->outline->variables->len; i++)
    {
      const ClsVariable *other = subject->outline->variables->pdata[i];
      guint first = inquiry->candidates->len;

      if (!cls_subject_is_visible (subject, other, token) || !cls_subject_is_index (subject, other))
        continue;
      propose_other_name (inquiry, subject, token, other->name,
                          comes_from_id (subject, used) || comes_from_id (subject, other) ? CLS_CAUSE_WRONG_ID
                                                                                          : CLS_CAUSE_NONE);
      if (!comes_from_id (subject, used) || !comes_from_id (subject, other))
        cls_inquiry_demote (inquiry, first, CLS_RANK_FAR_SLIP);
    }
}

/* An id worked out by hand, which the built-in gives rightly whatever the offset and the group's size. */
static void
propose_built_in_ids (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;

  for (guint i = 0; i < outline->variables->len; i++)
    {
      const ClsVariable *variable = outline->variables->pdata[i];

      if (!cls_subject_is_index (subject, variable) || !cls_subject_runs (subject, variable->value.first)
          || cls_span_find (outline, variable->value, "+ *") == 0
          || !cls_subject_depends_on (subject, variable->value, "get_local_id get_group_id"))
        continue;
      for (guint d = 0; d < subject->launch->global.dimensions; d++)
        {
          g_autofree char *call = g_strdup_printf ("get_global_id(%u)", d);

          cls_candidate_set_reason (
              cls_propose_slip (inquiry, subject, CLS_CAUSE_WRONG_ID, variable->value, call),
              "%s is meant to be the work-item's global id, but does not come to that.", variable->name);
        }
    }
}

/* Where a group covers more cells than it has work-items, the global id is not a work-item's first cell. */
static void
propose_tile_ids (ClsInquiry *inquiry, const ClsSubject *subject, int token, guint dimension)
{
  gint64 side = cls_subject_get_group_size (subject, dimension);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (guint i = 0; cls_token_is (subject->outline, token, "get_global_id") && i < subject->sizes->len; i++)
    {
      const ClsSize *size = &g_array_index (subject->sizes, ClsSize, i);
      gint64 tile = size->value > side && size->value % side == 0 ? size->value : size->value * side;
      g_autofree char *factor = tile == size->value
                                    ? g_strdup (size->text)
                                    : g_strdup_printf ("%s * get_local_size(%u)", size->text, dimension);
      g_autofree char *text =
          g_strdup_printf ("(%s * get_group_id(%u) + get_local_id(%u))", factor, dimension, dimension);

      if (size->variable == NULL && size->value > 1 && cls_subject_uses (subject, "get_local_id")
          && g_hash_table_add (seen, GINT_TO_POINTER (tile)))
        cls_candidate_set_reason (cls_propose_slip (inquiry, subject, CLS_CAUSE_WRONG_ID,
                                                    cls_span_of_operand (subject->outline, token), text),
                                  "A group covers %" G_GINT64_FORMAT " cells with %" G_GINT64_FORMAT
                                  " work-items, so the global id is not a work-item's first cell.",
                                  tile, side);
    }
}

static gboolean
asks_for (const ClsSubject *subject, const char *call, gint64 dimension)
{
  gint64 asked;

  for (int i = 1; i < (int) subject->outline->tokens->len; i++)
    if (cls_subject_read_call (subject, i, call, &asked) && asked == dimension)
      return TRUE;
  return FALSE;
}

/* An id of dimension 0 alone, where it has to tell apart all the work-items or groups of two dimensions.
 * Their number may have been taken from that dimension alone too. */
static void
propose_flat_id (ClsInquiry *inquiry, const ClsSubject *subject, int token)
{
  const ClsOutline *outline = subject->outline;
  ClsVariableKind kind = cls_token_get_id_kind (outline, token);
  const char *call = cls_get_id_call (kind), *size = cls_get_size_call (kind);
  ClsCause cause = kind == CLS_VARIABLE_GROUP_ID || asks_for (subject, call, 1) ? CLS_CAUSE_WRONG_ID
                                                                                : CLS_CAUSE_LAUNCH_DIMENSIONS;
  g_autofree char *text = g_strdup_printf ("(%s(1) * %s(0) + %s(0))", call, size, call);
  ClsCandidate *alone =
      cls_propose_slip (inquiry, subject, cause, cls_span_of_operand (outline, token), text);
  ClsCandidate *with_sizes = cls_inquiry_propose (inquiry, subject, cause, CLS_RANK_SLIP);
  gint64 dimension;

  cls_candidate_set_reason (
      alone, "%s(0) starts again in each row of a two-dimensional launch, so several come to the same place.",
      call);
  cls_candidate_absorb (with_sizes, alone);
  cls_candidate_set_fix (with_sizes, "%s Multiply %s(0) by %s(1).", alone->fix, size, size);
  for (int i = 1; i < (int) outline->tokens->len; i++)
    if (cls_subject_read_call (subject, i, size, &dimension) && dimension == 0)
      cls_candidate_replace (with_sizes, cls_span_of_operand (outline, i), "(%s(0) * %s(1))", size, size);
}

/* Ids kept in a vector: `at.x` for `at.y`. */
static void
propose_other_component (ClsInquiry *inquiry, const ClsSubject *subject, int token)
{
  const ClsOutline *outline = subject->outline;
  const ClsVariable *variable = cls_token (outline, token)->variable;
  g_autofree char *other = NULL;
  ClsCandidate *candidate;

  if (variable == NULL || !cls_token_is (outline, token + 1, ".") || !cls_token_is (outline, token + 2, "x y")
      || cls_token_is_target (outline, token + 2) || !cls_subject_runs (subject, token)
      || !comes_from_id (subject, variable) || cls_span_reaches (outline, variable->value, "["))
    return;
  other = g_strdup_printf ("%s.%s", variable->name, cls_token_is (outline, token + 2, "x") ? "y" : "x");
  candidate = cls_propose_slip (inquiry, subject, CLS_CAUSE_WRONG_ID, (ClsSpan){ token, token + 2 }, other);
  cls_candidate_set_reason (candidate, "Line %d takes the id of one dimension where it needs the other, %s.",
                            candidate->line, other);
}

/* `++i`, `i++` or `i += 1` around @counter; else empty. */
static ClsSpan
read_unit_step (const ClsOutline *outline, int counter)
{
  if (cls_token_is (outline, counter - 1, "++"))
    return (ClsSpan){ counter - 1, counter };
  if (cls_token_is (outline, counter + 1, "++"))
    return (ClsSpan){ counter, counter + 1 };
  if (cls_token_is (outline, counter + 1, "+=") && cls_token_is (outline, counter + 2, "1"))
    return (ClsSpan){ counter, counter + 2 };
  return (ClsSpan){ 0 };
}

/* A loop that starts at an id shares its cells with the others, and has to step over theirs. */
static void
propose_shared_steps (ClsInquiry *inquiry, const ClsSubject *subject, int counter)
{
  const ClsOutline *outline = subject->outline;
  const ClsToken *word = cls_token (outline, counter);
  ClsSpan step = read_unit_step (outline, counter);

  if (cls_span_is_empty (step) || !cls_token_is (outline, step.first - 1, "; , { }")
      || !cls_token_is (outline, step.last + 1, "; , )") || !cls_subject_runs (subject, counter)
      || !cls_subject_is_index (subject, word->variable) || !comes_from_id (subject, word->variable))
    return;
  for (guint d = 0; d < subject->launch->global.dimensions; d++)
    for (ClsVariableKind kind = 0; kind < CLS_N_ID_KINDS; kind++)
      {
        g_autofree char *text = g_strdup_printf ("%s += %s(%u)", word->text, cls_get_size_call (kind), d);

        cls_candidate_set_reason (cls_propose_slip (inquiry, subject, CLS_CAUSE_WRONG_STRIDE, step, text),
                                  "%s starts at an id but steps by 1, onto the cells of the next work-items.",
                                  word->text);
      }
}

/* Local memory belongs to one group, so an index into it that grows with the group is the wrong id. */
static void
suspect_global_ids (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding)
{
  const ClsFormula *formula = finding->offence != NULL && finding->buffer < 0
                                  ? cls_inquiry_find_formula (inquiry, subject, finding->offence->site)
                                  : NULL;

  for (guint i = 0; formula != NULL && i < formula->terms->len; i++)
    {
      const ClsTerm *term = &g_array_index (formula->terms, ClsTerm, i);
      ClsCandidate *candidate;

      if (term->kind != CLS_VARIABLE_GLOBAL_ID
          || cls_subject_get_site (subject, formula->site)->space != CLS_SPACE_LOCAL)
        continue;
      candidate = cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_WRONG_ID, CLS_RANK_LAST, finding);
      cls_candidate_set_reason (candidate, "Each group has its own %s, but it is indexed by %s, which %s.",
                                formula->buffer_name, term->name, describe_id (term->kind));
      cls_candidate_set_fix (candidate, "Index local memory by get_local_id(%u).", term->which);
    }
}

/* For a variable that gives way to another kind of id in the same dimension, the two kinds. */
static char *
dup_pattern (const ClsCandidate *slip)
{
  const ClsSubject *subject = slip->subject;
  const ClsEdit *edit = &g_array_index (slip->edits, ClsEdit, 0);
  const ClsVariable *old = cls_token (subject->outline, edit->token)->variable;
  ClsVariableKind kind;
  guint dimension;

  for (ClsVariableKind other = 0;
       old != NULL && other < CLS_N_ID_KINDS && cls_subject_holds_id (subject, old, &kind, &dimension);
       other++)
    if (g_strcmp0 (edit->text, cls_subject_find_id (subject, other, dimension, edit->token)) == 0
        && slip->rank < CLS_RANK_FAR_SLIP)
      return g_strdup_printf ("%u %u", kind, other);
  return NULL;
}

void
cls_propose_ids (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;
  g_autoptr (GArray) uses = g_array_new (FALSE, FALSE, sizeof (int));
  gint64 dimension;
  guint first;

  for (int i = 1; i < (int) outline->tokens->len; i++)
    if (cls_subject_read_call (subject, i, CLS_ID_CALLS, &dimension))
      {
        propose_other_calls (inquiry, subject, i, dimension);
        propose_tile_ids (inquiry, subject, i, dimension);
        if (dimension == 0 && cls_range_get (&subject->launch->global, 1) > 1)
          propose_flat_id (inquiry, subject, i);
      }
    else if (cls_subject_is_index (subject, cls_token (outline, i)->variable)
             && cls_subject_may_switch (subject, i))
      g_array_append_val (uses, i);
    else if (cls_token_is (outline, i, "0") && cls_token_is (outline, i - 1, "[")
             && cls_token_is_target (outline, i + 1) && cls_subject_may_switch (subject, i))
      propose_other_ids (inquiry, subject, i);
    else
      propose_other_component (inquiry, subject, i);

  if (subject->launch->global.dimensions > 1)
    {
      propose_other_kind (inquiry, subject, CLS_VARIABLE_LOCAL_ID, CLS_VARIABLE_GLOBAL_ID);
      propose_other_kind (inquiry, subject, CLS_VARIABLE_GLOBAL_ID, CLS_VARIABLE_LOCAL_ID);
      propose_other_kind (inquiry, subject, CLS_VARIABLE_GLOBAL_ID, CLS_VARIABLE_GROUP_ID);
      propose_other_kind (inquiry, subject, CLS_VARIABLE_GROUP_ID, CLS_VARIABLE_GLOBAL_ID);
    }
  first = inquiry->candidates->len;
  for (guint i = 0; i < uses->len; i++)
    if (comes_from_id (subject, cls_token (outline, g_array_index (uses, int, i))->variable))
      propose_other_ids (inquiry, subject, g_array_index (uses, int, i));
  if (subject->launch->global.dimensions > 1)
    cls_propose_twins (inquiry, subject, first, dup_pattern);
  for (guint i = 0; i < uses->len; i++)
    propose_other_variables (inquiry, subject, g_array_index (uses, int, i));
  propose_built_in_ids (inquiry, subject);
  for (int i = 1; i < outline->n_code; i++)
    propose_shared_steps (inquiry, subject, i);
  for (const ClsFinding *finding = NULL;
       (finding = cls_inquiry_find (inquiry, subject, CLS_KIND_OUT_OF_BOUNDS, finding)) != NULL;)
    suspect_global_ids (inquiry, subject, finding);
}
