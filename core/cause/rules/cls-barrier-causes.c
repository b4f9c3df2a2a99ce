/* missing-barrier: a barrier is put between the two sides of each race within a group. */
#include "cls-families.h"

#define FENCES "mem_fence read_mem_fence write_mem_fence"

static const ClsStatement *
find_statement (const ClsSubject *subject, int site)
{
  return cls_token (subject->outline, cls_subject_find_site (subject, site).first)->statement;
}

static const char *
get_flag (const ClsFinding *race)
{
  return race->buffer >= 0 ? "CLK_GLOBAL_MEM_FENCE" : "CLK_LOCAL_MEM_FENCE";
}

static void
add_to_loop_end (ClsCandidate *candidate, const ClsStatement *loop, const char *code)
{
  const ClsOutline *outline = candidate->subject->outline;
  const ClsStatement *last = loop->body;

  for (guint i = 0; loop->body->kind == CLS_STATEMENT_BLOCK && i < outline->statements->len; i++)
    if (((const ClsStatement *) outline->statements->pdata[i])->parent == loop->body)
      last = outline->statements->pdata[i];
  if (last->kind == CLS_STATEMENT_SIMPLE && cls_span_reaches (outline, last->span, CLS_BARRIERS))
    return;
  if (candidate->fix == NULL)
    cls_candidate_set_fix (candidate, "Add %s at the end of the loop on line %d.", code,
                           cls_token (outline, loop->span.first)->line);
  cls_candidate_add_after (candidate, last, code);
}

/* The innermost loop around @statement, or around the call of its helper, that the whole group goes through.
 */
static const ClsStatement *
find_common_loop (const ClsSubject *subject, const ClsStatement *statement)
{
  const ClsStatement *divergent = cls_subject_find_divergent (subject, statement);
  const ClsStatement *loop =
      cls_statement_find_around (divergent != NULL ? divergent : statement, CLS_STATEMENT_LOOP);
  const ClsStatement *call = cls_subject_lift_to_kernel (subject, statement);

  return loop == NULL && call != NULL && call != statement ? find_common_loop (subject, call) : loop;
}

/* A helper that is called twice meets its own last reads when it starts to write again. */
static void
add_before_reuse (ClsCandidate *candidate, const ClsStatement *statement, const char *code)
{
  const ClsToken *first = cls_token (candidate->subject->outline, statement->span.first);

  if (first->function == candidate->subject->function)
    return;
  if (candidate->fix == NULL)
    cls_candidate_set_fix (candidate, "Add %s before line %d.", code, first->line);
  cls_candidate_add_before (candidate, statement, code);
}

/* A barrier goes between the two accesses; where one stands there already, they meet across the turns of a
 * loop, and it goes at the loop's end. */
static void
separate (ClsCandidate *candidate, const ClsFinding *race, gboolean always_end_loop)
{
  const ClsSubject *subject = candidate->subject;
  const ClsStatement *a = find_statement (subject, race->offence->site);
  const ClsStatement *b = find_statement (subject, race->offence->other_site);
  g_autofree char *code = g_strdup_printf ("barrier(%s);", get_flag (race));
  const ClsStatement *earlier, *later, *loop, *exit;
  gboolean is_open;

  if (a == NULL || b == NULL)
    return;
  if (cls_token (subject->outline, a->span.first)->function
          != cls_token (subject->outline, b->span.first)->function
      || a == b)
    {
      a = cls_subject_lift_to_kernel (subject, a);
      b = cls_subject_lift_to_kernel (subject, b);
    }
  earlier = a->span.first <= b->span.first ? a : b;
  later = earlier == a ? b : a;
  while (later->parent != NULL && !cls_statement_contains (later->parent, earlier->span.first))
    later = later->parent;

  exit = cls_subject_find_early_exit (subject, later);
  if (exit != NULL && exit->span.first > earlier->span.last && exit->span.first < later->span.first)
    later = exit;

  is_open = later->parent != NULL && later->parent->kind == CLS_STATEMENT_BLOCK && later != earlier
            && cls_subject_find_divergent (subject, later) == NULL
            && !cls_span_reaches (subject->outline, (ClsSpan){ earlier->span.last, later->span.first - 1 },
                                  CLS_BARRIERS);
  if (is_open && candidate->fix == NULL)
    cls_candidate_set_fix (candidate, "Add %s before line %d.", code,
                           cls_token (subject->outline, later->span.first)->line);
  if (is_open)
    cls_candidate_add_before (candidate, later, code);

  loop = find_common_loop (subject, later);
  if (loop != NULL && (!is_open || always_end_loop))
    add_to_loop_end (candidate, loop, code);
  if (!is_open && (loop == NULL || always_end_loop) && later != earlier
      && cls_subject_find_divergent (subject, earlier) == NULL)
    add_before_reuse (candidate, earlier, code);
}

/* Whether a work-item can pass the barrier or fence at @token on its way from one side of @race to the other.
 * Where the text does not show the two sides, the run has to tell. */
static gboolean
may_lie_between (const ClsSubject *subject, int token, const ClsFinding *race)
{
  const ClsStatement *barrier = cls_token (subject->outline, token)->statement;
  const ClsStatement *a = find_statement (subject, race->offence->site);
  const ClsStatement *b = find_statement (subject, race->offence->other_site);

  if (barrier == NULL || a == NULL || b == NULL || cls_subject_lift_to_kernel (subject, barrier) != barrier
      || cls_subject_lift_to_kernel (subject, a) != a || cls_subject_lift_to_kernel (subject, b) != b)
    return TRUE;
  for (const ClsStatement *loop = barrier;
       (loop = cls_statement_find_around (loop, CLS_STATEMENT_LOOP)) != NULL;)
    if (cls_statement_contains (loop, a->span.first) || cls_statement_contains (loop, b->span.first))
      return TRUE;
  return (a->span.first < token) != (b->span.first < token);
}

/* Gives the race's flag to each barrier on its way that lacks it, and makes each fence there a barrier. */
static void
mend_flags (ClsCandidate *candidate, const ClsFinding *race)
{
  const ClsOutline *outline = candidate->subject->outline;

  for (int i = 1; i < (int) outline->tokens->len; i++)
    {
      ClsSpan flags = cls_span_inside (outline, i + 1);
      const ClsToken *token = cls_token (outline, i);

      if (!cls_token_is (outline, i, CLS_BARRIERS " " FENCES) || !cls_subject_runs (candidate->subject, i)
          || !may_lie_between (candidate->subject, i, race))
        continue;
      if (candidate->edits->len == 0)
        candidate->finding = race;
      if (cls_token_is (outline, i, FENCES))
        {
          cls_candidate_replace (candidate, (ClsSpan){ i, i }, "barrier");
          cls_candidate_set_reason (
              candidate, "%s orders one work-item's own accesses, and makes nobody wait.", token->text);
          cls_candidate_set_fix (candidate, "Write barrier instead of %s on line %d.", token->text,
                                 candidate->line);
        }
      else if (!cls_span_reaches (outline, flags, get_flag (race)))
        {
          cls_candidate_append (candidate, flags.last, " | %s", get_flag (race));
          cls_candidate_set_reason (
              candidate, "The barrier on line %d lacks %s, so it does not order the accesses to %s.",
              candidate->line, get_flag (race), race->buffer_name);
          cls_candidate_set_fix (candidate, "Add %s to its flags.", get_flag (race));
        }
    }
}

/* A statement that reads a neighbour's cell and writes its own: all must read before any writes. */
static void
split_statement (ClsCandidate *candidate, const ClsFinding *race)
{
  const ClsSubject *subject = candidate->subject;
  int site = cls_subject_get_site (subject, race->offence->site)->kind == CLS_SITE_READ
                 ? (int) race->offence->site
                 : race->offence->other_site;
  const ClsValueType *type = &cls_subject_get_site (subject, site)->type;
  ClsSpan read = cls_subject_find_site (subject, site);
  const ClsStatement *statement = find_statement (subject, site), *guard;
  g_autofree char *access = cls_span_dup_text (subject->outline, read),
                  *lanes = g_strdup_printf ("%u", type->lanes);
  g_autofree char *name = g_strdup_printf (candidate->edits->len == 0 ? "neighbour" : "neighbour%d", site);
  g_autofree char *condition = NULL, *code = NULL;

  if (statement == NULL || statement != find_statement (subject, race->offence->site)
      || statement != find_statement (subject, race->offence->other_site) || !type->is_numeric)
    return;
  guard = cls_subject_find_divergent (subject, statement);
  condition = cls_span_dup_operand (subject->outline, guard != NULL ? guard->condition : (ClsSpan){ 0 },
                                    CLS_BINDS_LOGIC);
  code = g_strdup_printf ("const %s%s %s = %s%s%s%s;\nbarrier(%s);", cls_type_get_name (type->element),
                          type->lanes > 1 ? lanes : "", name, condition, guard != NULL ? " ? " : "", access,
                          guard != NULL ? " : 0" : "", get_flag (race));
  cls_candidate_add_before (candidate, guard != NULL ? guard : statement, code);
  cls_candidate_replace (candidate, read, "%s", name);
  cls_candidate_set_fix (candidate, "Read %s into a variable, pass a barrier, and only then write.", access);
}

static ClsCandidate *
propose_barrier (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *race, ClsRank rank)
{
  ClsCandidate *candidate = cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_MISSING_BARRIER, rank, race);

  cls_candidate_set_reason (candidate,
                            "The work-items of a group do not keep in step, and no barrier makes them wait "
                            "for each other between these uses of %s.",
                            race->buffer_name);
  candidate->keeps_values = TRUE;

  /* No barrier ends a copy, so there it has to be seen to help. */
  if (cls_race_involves_copy (subject, race->offence))
    candidate->support = CLS_SUPPORT_GUESS;
  return candidate;
}

/* What looks like an update by many may be one owner in each turn of a loop, and the turns not kept apart. */
static void
propose_between_turns (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *race)
{
  const ClsStatement *statement = find_statement (subject, race->offence->site);
  const ClsStatement *loop = statement != NULL ? find_common_loop (subject, statement) : NULL;
  g_autofree char *code = g_strdup_printf ("barrier(%s);", get_flag (race));
  ClsCandidate *candidate;

  if (loop == NULL)
    return;
  candidate = propose_barrier (inquiry, subject, race, CLS_RANK_BROAD);
  candidate->support = CLS_SUPPORT_GUESS;
  add_to_loop_end (candidate, loop, code);
}

void
cls_propose_barriers (ClsInquiry *inquiry, const ClsSubject *subject)
{
  ClsCandidate *flags = NULL, *between = NULL, *around = NULL, *split = NULL;

  for (const ClsFinding *race = NULL;
       (race = cls_inquiry_find (inquiry, subject, CLS_KIND_RACE, race)) != NULL;)
    {
      if (race->offence == NULL || cls_race_crosses_groups (subject, race))
        continue;
      if (race->severity == CLS_SEVERITY_ERROR && cls_race_is_update (subject, race->offence))
        propose_between_turns (inquiry, subject, race);
      if (!cls_race_needs_ordering (subject, race))
        continue;
      if (flags == NULL)
        {
          cls_candidate_set_fix (
              propose_barrier (inquiry, subject, race, CLS_RANK_STATED),
              "Put barrier(%s) between the two accesses, where the whole group reaches it.", get_flag (race));
          flags = propose_barrier (inquiry, subject, race, CLS_RANK_TRACED);
          between = propose_barrier (inquiry, subject, race, CLS_RANK_TRACED);
          around = propose_barrier (inquiry, subject, race, CLS_RANK_BROAD);
          split = propose_barrier (inquiry, subject, race, CLS_RANK_BROAD);
        }
      mend_flags (flags, race);

      separate (between, race, FALSE);
      separate (around, race, TRUE);
      split_statement (split, race);
    }
}
