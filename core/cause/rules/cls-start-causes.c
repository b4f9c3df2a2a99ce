/* missing-initialization: memory that nothing set, and variables that start from the wrong value. */
#include "cls-families.h"
#include "cls-neutral.h"

#define LIMITS                                                                                               \
  "FLT_MIN FLT_MAX DBL_MIN DBL_MAX MAXFLOAT INFINITY HUGE_VALF INT_MIN INT_MAX UINT_MAX LONG_MIN LONG_MAX "  \
  "SHRT_MIN SHRT_MAX FLT_EPSILON"

static ClsCandidate *
propose_unset (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding, gboolean is_update)
{
  ClsCandidate *candidate = cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_MISSING_INITIALIZATION,
                                                 is_update ? CLS_RANK_TRACED : CLS_RANK_BROAD, finding);

  cls_candidate_set_reason (
      candidate,
      is_update ? "The kernel builds on what %s holds, but nothing has set it: new memory is not zero."
                : "The kernel reads %s where nothing has set it: new memory is not zero.",
      finding->buffer_name);
  cls_candidate_set_fix (candidate, "Give %s a value before it is read.", finding->buffer_name);
  return candidate;
}

static void
fill_afresh (ClsCandidate *candidate, guint index, const char *start)
{
  ClsBuffer *buffer = cls_candidate_edit_buffer (candidate, index);
  gboolean is_inverse = FALSE;

  /* Elimination turns the identity into the inverse. */
  for (guint i = 0; i < candidate->kase->expectations->len; i++)
    is_inverse |= cls_case_get_expectation (candidate->kase, i)->buffer == index
                  && cls_case_get_expectation (candidate->kase, i)->kind == CLS_EXPECT_INVERSE;

  g_clear_pointer (&buffer->raw, g_bytes_unref);
  g_clear_pointer (&buffer->initialized, g_array_unref);
  buffer->data = CLS_DATA_GENERATED;
  buffer->generator = is_inverse      ? CLS_GENERATOR_IDENTITY
                      : *start == '1' ? CLS_GENERATOR_ONES
                                      : CLS_GENERATOR_ZEROS;
  candidate->is_void |= !g_ascii_isdigit (*start); /* no generator makes a type's limit */
  cls_candidate_set_fix (candidate, "Fill %s with %s before the launch.", buffer->name,
                         is_inverse      ? "the identity"
                         : *start == '0' ? "zeros"
                         : *start == '1' ? "ones"
                                         : start);
}

/* The statement of the function's own body that holds @statement. */
static const ClsStatement *
find_outermost (const ClsStatement *statement)
{
  while (statement->parent != NULL && statement->parent->parent != NULL)
    statement = statement->parent;
  return statement;
}

/* Each work-item clears the cell that it is about to add to. */
static void
clear_own_cell (ClsCandidate *candidate, guint site, const char *start)
{
  const ClsSubject *subject = candidate->subject;
  ClsSpan access = cls_subject_find_site (subject, site);
  const ClsStatement *statement = cls_token (subject->outline, access.first)->statement;
  g_autofree char *cell = cls_span_dup_text (subject->outline, access);
  g_autofree char *code = g_strdup_printf ("%s = %s;", cell, start);

  if (statement == NULL)
    return;
  cls_candidate_add_before (candidate, find_outermost (statement), code);
  cls_candidate_set_fix (candidate, "Write %s before line %d.", code,
                         cls_token (subject->outline, find_outermost (statement)->span.first)->line);
}

/* The first work-item clears all of a local variable, before anything else uses it. */
static void
clear_all (ClsCandidate *candidate, const ClsFinding *finding, const char *start)
{
  const ClsSubject *subject = candidate->subject;
  const ClsVariable *variable = cls_subject_find_object (subject, finding->object);
  g_autoptr (GString) code = g_string_new ("if (get_local_id(0) == 0");
  int use = variable != NULL ? MAX (variable->token, variable->function->body) + 1 : 0;
  ClsLayout layout;
  ClsType type;

  while (variable != NULL && use < variable->scope_end
         && cls_token (subject->outline, use)->variable != variable)
    use++;
  if (variable == NULL || cls_token (subject->outline, use)->statement == NULL)
    return;

  cls_run_describe_object (subject->run, subject->index, finding->object, &type, &layout);
  for (guint d = 1; d < subject->launch->global.dimensions; d++)
    g_string_append_printf (code, " && get_local_id(%u) == 0", d);
  if (variable->is_array || variable->is_pointer)
    g_string_append_printf (
        code, ")\n    for (int cell = 0; cell < %zu; cell++)\n        ((__local %s *) %s)[cell]",
        cls_layout_get_length (&layout), cls_type_get_name (type), variable->name);
  else
    g_string_append_printf (code, ")\n    %s", variable->name);
  g_string_append_printf (code, " = %s;\nbarrier(CLK_LOCAL_MEM_FENCE);", start);
  cls_candidate_add_before (candidate, find_outermost (cls_token (subject->outline, use)->statement),
                            code->str);
  cls_candidate_set_fix (candidate, "Set %s to %s at the start, with a barrier after it.", variable->name,
                         start);
}

/* The `if` without an `else` that decides whether the write @site is made, or NULL. */
static const ClsStatement *
find_lone_guard (const ClsSubject *subject, guint site)
{
  const ClsStatement *statement =
      cls_token (subject->outline, cls_subject_find_site (subject, site).first)->statement;
  const ClsStatement *guard = cls_statement_find_around (statement, CLS_STATEMENT_IF);

  return guard != NULL && guard->otherwise == NULL
                 && (guard->body == statement || guard->body == statement->parent)
             ? guard
             : NULL;
}

static gboolean
loads_from_buffer (const ClsSubject *subject, const GPtrArray *formulas, const ClsStatement *statement)
{
  for (guint i = 0; i < formulas->len; i++)
    {
      const ClsFormula *formula = formulas->pdata[i];

      if (formula->buffer >= 0 && !formula->is_write
          && cls_statement_contains (statement, cls_subject_find_site (subject, formula->site).first))
        return TRUE;
    }
  return FALSE;
}

/* A load into local memory that is held back at the data's edge leaves its cell as it was. */
static void
propose_else (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding)
{
  const ClsOutline *outline = subject->outline;
  const GPtrArray *formulas = cls_inquiry_get_formulas (inquiry, subject);
  ClsCandidate *candidate = propose_unset (inquiry, subject, finding, FALSE);

  cls_candidate_set_reason (
      candidate,
      "The work-items that are past the edge of the data store nothing in %s, yet their cells are read.",
      finding->buffer_name);
  for (guint i = 0; i < formulas->len; i++)
    {
      const ClsFormula *formula = formulas->pdata[i];
      const ClsSite *site = cls_subject_get_site (subject, formula->site);
      const ClsStatement *guard =
          site->space == CLS_SPACE_LOCAL && site->kind == CLS_SITE_WRITE && !site->is_update
              ? find_lone_guard (subject, formula->site)
              : NULL;
      g_autofree char *cell = cls_span_dup_text (outline, cls_subject_find_site (subject, formula->site));
      g_autofree char *code = NULL;
      const char *filler;

      if (guard == NULL || !loads_from_buffer (subject, formulas, guard))
        continue;
      filler = cls_inquiry_find_filler (inquiry, subject, cls_subject_find_object (subject, formula->object),
                                        site->type.element);
      code = g_strdup_printf ("%s = %s;", cell, cls_candidate_assume_value (candidate, filler));
      if (candidate->edits->len == 0)
        cls_candidate_set_fix (candidate, "Write %s before the test on line %d.", code,
                               cls_token (outline, guard->span.first)->line);
      cls_candidate_add_before (candidate, guard, code);
    }
  if (candidate->edits->len == 0)
    g_ptr_array_remove (inquiry->candidates, candidate);
}

static void
set_at_declaration (ClsCandidate *candidate, const ClsVariable *variable, const char *start)
{
  const ClsOutline *outline = candidate->subject->outline;

  if (variable == NULL || variable->is_pointer)
    return;
  cls_candidate_append (candidate, cls_span_of_operand (outline, variable->token).last,
                        variable->is_array ? " = { %s }" : " = %s", start);
  cls_candidate_set_fix (candidate, "Start %s at %s.", variable->name, start);
}

/* The site of a private variable watches flags, and so has not its type. */
static ClsType
get_type (const ClsSubject *subject, const ClsVariable *variable, const ClsSite *site)
{
  ClsType type;

  return site->space == CLS_SPACE_PRIVATE && variable != NULL
                 && cls_outline_read_type (subject->outline, variable->type, &type, NULL)
             ? type
             : site->type.element;
}

static void
propose_for_read (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding)
{
  const ClsSite *site = cls_subject_get_site (subject, finding->offence->site);
  gboolean is_update = site->is_update || site->kind == CLS_SITE_ATOMIC || site->space == CLS_SPACE_PRIVATE;
  ClsSpan access = cls_subject_find_site (subject, finding->offence->site);
  const ClsVariable *variable = site->space == CLS_SPACE_PRIVATE
                                    ? cls_token (subject->outline, access.first)->variable
                                    : cls_subject_find_object (subject, finding->object);
  const char *known = cls_inquiry_find_start (inquiry, subject, variable, get_type (subject, variable, site));
  const char *start = known != NULL ? known : "0";
  ClsCandidate *candidate;
  guint first;

  if (site->space == CLS_SPACE_LOCAL)
    propose_else (inquiry, subject, finding);

  /* This one changes nothing, and is the advice where no value is known. */
  if (known == NULL)
    propose_unset (inquiry, subject, finding, is_update);

  first = inquiry->candidates->len;
  candidate = propose_unset (inquiry, subject, finding, is_update);
  if (finding->buffer >= 0)
    {
      fill_afresh (candidate, finding->buffer, start);
      candidate = propose_unset (inquiry, subject, finding, FALSE);
      clear_own_cell (candidate, finding->offence->site, start);
      candidate->is_void |= !is_update;
    }
  else if (site->space == CLS_SPACE_LOCAL)
    {
      if (site->is_update && cls_subject_differs_in_group (subject, access))
        {
          clear_own_cell (candidate, finding->offence->site, start);
          candidate = propose_unset (inquiry, subject, finding, FALSE);
        }
      clear_all (candidate, finding, start);
    }
  else
    set_at_declaration (candidate, variable, start);

  for (guint i = first; i < inquiry->candidates->len; i++)
    cls_candidate_assume_value (inquiry->candidates->pdata[i], known);
}

static gboolean
is_operand (const ClsCase *kase, guint buffer)
{
  for (guint i = 0; i < kase->expectations->len; i++)
    {
      const ClsExpectation *expectation = cls_case_get_expectation (kase, i);

      for (guint j = 0; j < cls_expect_kind_get_n_operands (expectation->kind); j++)
        if (expectation->operands[j] == buffer)
          return TRUE;
    }
  return FALSE;
}

/* A result that is added to what the buffer held before. */
static void
propose_stale (ClsInquiry *inquiry, const ClsSubject *subject, guint index)
{
  const ClsBuffer *buffer = cls_case_get_buffer (inquiry->kase, index);
  ClsCandidate *candidate;

  if (buffer->data == CLS_DATA_NONE || is_operand (inquiry->kase, index)
      || cls_inquiry_has (inquiry, CLS_KIND_UNWRITTEN_OUTPUT))
    return;
  candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_MISSING_INITIALIZATION, CLS_RANK_HOST);
  cls_candidate_set_reason (candidate, "The result is added to what %s held before the launch.",
                            buffer->name);
  fill_afresh (candidate, index, "0");
}

/* An expected minimum or maximum that starts from what the host put in the buffer. */
static void
propose_host_start (ClsInquiry *inquiry, const ClsSubject *subject, const ClsExpectation *expectation)
{
  const ClsBuffer *old = cls_case_get_buffer (inquiry->kase, expectation->buffer);
  gsize bits = 8 * cls_type_get_size (old->type) - cls_type_is_signed (old->type);
  double greatest =
      cls_type_is_float (old->type) ? 1e30 : (double) ((G_GUINT64_CONSTANT (1) << MIN (bits, 52)) - 1);
  double start = expectation->kind == CLS_EXPECT_MIN ? greatest
                 : cls_type_is_signed (old->type)    ? -greatest
                                                     : 0;
  ClsCandidate *candidate;

  if ((expectation->kind != CLS_EXPECT_MIN && expectation->kind != CLS_EXPECT_MAX) || old->raw != NULL
      || old->layout.rows * old->layout.columns != 1 || old->type == CLS_TYPE_HALF)
    return;
  candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_MISSING_INITIALIZATION, CLS_RANK_HOST);
  cls_buffer_take_matrix (cls_candidate_edit_buffer (candidate, expectation->buffer),
                          cls_matrix_new_from_doubles (old->type, 1, 1, &start));
  cls_candidate_set_reason (
      candidate, "What %s holds before the launch takes part in the search, and wins it.", old->name);
  cls_candidate_set_fix (candidate, "Start %s at the %s value of its type.", old->name,
                         expectation->kind == CLS_EXPECT_MIN ? "greatest" : "least");
}

/* A sum that is set once outside two loops, and so carries over from one result to the next. */
static void
propose_reset (ClsInquiry *inquiry, const ClsSubject *subject, int update)
{
  const ClsOutline *outline = subject->outline;
  const ClsVariable *variable = cls_token (outline, update)->variable;
  const ClsStatement *inner =
      cls_statement_find_around (cls_token (outline, update)->statement, CLS_STATEMENT_LOOP);
  const ClsStatement *outer = cls_statement_find_around (inner, CLS_STATEMENT_LOOP);
  g_autofree char *value = cls_span_dup_text (outline, variable->value);
  g_autofree char *code = g_strdup_printf ("%s = %s;", variable->name, value);
  gboolean is_used_between = FALSE;
  ClsCandidate *candidate;

  if (outer == NULL || cls_span_is_empty (variable->value)
      || cls_statement_contains (outer, variable->value.first) || variable->is_pointer)
    return;
  for (int i = inner->span.last + 1; i < outer->span.last; i++)
    is_used_between |= cls_token (outline, i)->variable == variable;
  if (!is_used_between)
    return;
  candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_MISSING_INITIALIZATION, CLS_RANK_TRACED);
  cls_candidate_add_before (candidate, inner, code);
  cls_candidate_set_reason (candidate, "%s is set only once, so each result starts from the one before it.",
                            variable->name);
  cls_candidate_set_fix (candidate, "Write %s before the loop on line %d.", code, candidate->line);
  candidate->line = cls_token (outline, variable->value.first)->line;
}

void
cls_propose_initialization (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;

  for (const ClsFinding *finding = NULL;
       (finding = cls_inquiry_find (inquiry, subject, CLS_KIND_UNINITIALIZED_READ, finding)) != NULL;)
    if (finding->offence != NULL)
      propose_for_read (inquiry, subject, finding);

  for (guint i = 0; i < inquiry->kase->expectations->len; i++)
    {
      propose_stale (inquiry, subject, cls_case_get_expectation (inquiry->kase, i)->buffer);
      propose_host_start (inquiry, subject, cls_case_get_expectation (inquiry->kase, i));
    }
  for (int i = 1; i < outline->n_code && cls_inquiry_has (inquiry, CLS_KIND_WRONG_RESULT); i++)
    if (cls_token (outline, i)->variable != NULL && cls_token_is (outline, i + 1, CLS_ASSIGNMENTS)
        && cls_subject_runs (subject, i))
      propose_reset (inquiry, subject, i);
}

/* The literal at @token with its sign, if it is all that something is set to. Else empty. */
static ClsSpan
read_start (const ClsOutline *outline, int token)
{
  const ClsToken *word = cls_token (outline, token);
  const ClsMacro *macro = word->kind == CLS_TOKEN_NAME ? cls_outline_find_macro (outline, word->text) : NULL;
  ClsSpan span = {
    token - (cls_token_is (outline, token - 1, "-") && !cls_token_is_binary (outline, token - 1)), token
  };
  const ClsStatement *statement = word->statement;
  ClsSpan whole = span;

  if (word->kind != CLS_TOKEN_NUMBER && !cls_token_is (outline, token, LIMITS)
      && (macro == NULL || macro->takes_arguments))
    return (ClsSpan){ 0 };

  /* `(float4) (0.0f)` and `(T) 0` */
  if (cls_token_is (outline, whole.first - 1, "(") && cls_token_is (outline, whole.last + 1, ")"))
    whole = (ClsSpan){ whole.first - 1, whole.last + 1 };
  if (cls_token_is (outline, whole.first - 1, ")"))
    whole.first = cls_token (outline, whole.first - 1)->partner;

  if (statement == NULL || statement->kind != CLS_STATEMENT_SIMPLE)
    return (ClsSpan){ 0 };
  if (cls_token_is (outline, whole.first - 1, "= : ? return")
      && cls_token_is (outline, whole.last + 1, "; , : )"))
    return span;
  return cls_token_is (outline, span.first - 1, "( ,") && cls_token_is (outline, span.last + 1, ", )")
                 && cls_token_is (outline, cls_token_find_opening (outline, token) - 1, ")")
             ? span
             : (ClsSpan){ 0 };
}

void
cls_propose_starting_values (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;
  ClsType type = cls_inquiry_get_result_type (inquiry, subject);
  const char *const starts[] = { cls_inquiry_get_neutral (inquiry, type), cls_spell_limit (type, TRUE),
                                 cls_spell_limit (type, FALSE), "0", "1" };

  for (int i = 1; i < outline->n_code; i++)
    {
      ClsSpan span = cls_subject_may_switch (subject, i) ? read_start (outline, i) : (ClsSpan){ 0 };
      const ClsVariable *target = cls_token (outline, span.first - 2)->variable;
      g_autofree char *before = cls_span_dup_text (outline, span);
      gboolean is_counter = FALSE;

      for (int use = i; target != NULL && use < target->scope_end; use++)
        is_counter |= cls_token (outline, use)->variable == target
                      && (cls_token_is (outline, cls_token_find_opening (outline, use), "[")
                          || cls_token_is (outline, use + 1, "++ --"));
      if (cls_span_is_empty (span) || is_counter)
        continue;
      for (gsize s = 0; s < G_N_ELEMENTS (starts); s++)
        {
          ClsCandidate *candidate =
              cls_propose_slip (inquiry, subject, CLS_CAUSE_MISSING_INITIALIZATION, span, starts[s]);

          candidate->kind_of_switch = CLS_SWITCH_VALUE;
          candidate->rank = CLS_RANK_USUAL_SLIP;
          cls_candidate_set_reason (
              candidate, "The starting value %s on line %d takes part in the result, and changes it.", before,
              candidate->line);
        }
    }
}
