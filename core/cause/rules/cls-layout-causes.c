/* How indexes meet the layout: order-mismatch, wrong-stride and padding-ignored. */
#include "cls-families.h"
#include "cls-size-names.h"

#define MAX_MATRICES 5 /* whose orders are tried in every combination */
#define MAX_DEPTH 6

static gboolean
is_matrix (const ClsBuffer *buffer)
{
  return buffer->layout.rows > 1 && buffer->layout.columns > 1;
}

/* The access to @buffer that shows the most of how it is indexed, or NULL. */
static const ClsFormula *
find_formula_of (ClsInquiry *inquiry, const ClsSubject *subject, int buffer)
{
  const GPtrArray *formulas = cls_inquiry_get_formulas (inquiry, subject);
  const ClsFormula *best = NULL;

  for (guint i = 0; i < formulas->len; i++)
    {
      const ClsFormula *formula = formulas->pdata[i];

      if (formula->buffer == buffer && (best == NULL || formula->terms->len > best->terms->len))
        best = formula;
    }
  return best;
}

/* The inverse of the transpose is the transpose of the inverse, so turning both only leads to other pivots.
 */
static gboolean
turns_whole_inverse (const ClsCase *turned, const ClsCase *kase)
{
  const ClsExpectation *expectation = kase->expectations->len > 0 ? cls_case_get_expectation (kase, 0) : NULL;

  for (guint i = 0; expectation != NULL && expectation->kind == CLS_EXPECT_INVERSE && i < 2; i++)
    {
      guint index = i == 0 ? expectation->buffer : expectation->operands[0];
      const ClsLayout *layout = &cls_case_get_buffer (kase, index)->layout;

      if (cls_layout_is_padded (layout) || layout->order == cls_case_get_buffer (turned, index)->layout.order)
        return FALSE;
    }
  return expectation != NULL && expectation->kind == CLS_EXPECT_INVERSE;
}

static void
propose_order (ClsInquiry *inquiry, const ClsSubject *subject, const guint *matrices, guint chosen)
{
  /* In the other order, padding may lie where the kernel does not stumble on it. */
  ClsRank rank = cls_inquiry_has (inquiry, CLS_KIND_PADDING_ACCESS) ? CLS_RANK_LAST : CLS_RANK_HOST;
  ClsCandidate *candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_ORDER_MISMATCH, rank);
  guint first = matrices[g_bit_nth_lsf (chosen, -1)];
  const ClsFormula *formula = find_formula_of (inquiry, subject, first);
  const ClsBuffer *buffer = cls_case_get_buffer (inquiry->kase, first);
  gboolean by_rows = buffer->layout.order == CLS_ORDER_ROW;
  g_autoptr (GString) names = g_string_new (NULL);

  for (int i = -1; (i = g_bit_nth_lsf (chosen, i)) >= 0;)
    {
      ClsBuffer *turned = cls_candidate_edit_buffer (candidate, matrices[i]);

      turned->layout.order = turned->layout.order == CLS_ORDER_ROW ? CLS_ORDER_COLUMN : CLS_ORDER_ROW;
      g_string_append_printf (names, "%s%s",
                              names->len == 0    ? ""
                              : chosen >> i == 1 ? " and "
                                                 : ", ",
                              turned->name);
    }
  cls_candidate_set_reason (candidate, "%s is stored %s, but the kernel indexes it %s", buffer->name,
                            by_rows ? "row by row" : "column by column",
                            by_rows ? "column by column" : "row by row");
  if (formula != NULL && formula->is_affine)
    cls_candidate_set_reason (candidate, "%s, at %s", candidate->reason, formula->text);
  cls_candidate_set_reason (candidate, "%s, and so %s its transpose.", candidate->reason,
                            formula != NULL && formula->is_write ? "stores" : "sees");
  cls_candidate_set_fix (candidate, "Store %s in %s order, or exchange row and column in the index.",
                         names->str, by_rows ? "column" : "row");
  candidate->line = formula != NULL ? formula->location.line : 0;
  candidate->is_void = turns_whole_inverse (candidate->kase, inquiry->kase);
}

static guint
count_bits (guint bits)
{
  return bits == 0 ? 0 : 1 + count_bits (bits & (bits - 1));
}

void
cls_propose_orders (ClsInquiry *inquiry, const ClsSubject *subject)
{
  guint matrices[MAX_MATRICES], n_matrices = 0;

  if (subject != inquiry->subjects->pdata[0])
    return;
  for (guint i = 0; i < inquiry->kase->buffers->len && n_matrices < MAX_MATRICES; i++)
    if (is_matrix (cls_case_get_buffer (inquiry->kase, i))
        && !cls_case_get_buffer (inquiry->kase, i)->inferred)
      matrices[n_matrices++] = i;
  for (guint size = 1; size <= n_matrices; size++)
    for (guint chosen = 1; chosen < 1u << n_matrices; chosen++)
      if (count_bits (chosen) == size)
        propose_order (inquiry, subject, matrices, chosen);
}

static gint64
get_line_length (const ClsLayout *layout)
{
  return layout->order == CLS_ORDER_ROW ? layout->columns : layout->rows;
}

ClsCause
cls_subject_judge_stride (const ClsSubject *subject, gint64 used, gint64 needed)
{
  for (guint i = 0; used < needed && i < subject->launch->arguments->len; i++)
    {
      const ClsBuffer *buffer = cls_subject_get_buffer (subject, i);

      if (buffer != NULL && get_line_length (&buffer->layout) == used
          && (gint64) cls_layout_get_stride (&buffer->layout) == needed)
        return CLS_CAUSE_PADDING_IGNORED;
    }
  return CLS_CAUSE_WRONG_STRIDE;
}

static gboolean is_stride (const ClsOutline *outline, ClsSpan span, gboolean only_divisors, guint depth);

/* Whether the macro or helper that is called at @opening steps by its argument @place. */
static gboolean
takes_stride (const ClsOutline *outline, int opening, int place, gboolean only_divisors, guint depth)
{
  const char *name = cls_token (outline, opening - 1)->text;
  const ClsMacro *macro = cls_outline_find_macro (outline, name);
  const ClsFunction *function = cls_outline_find_function (outline, name);
  ClsSpan body, parameter;

  if (macro == NULL && function == NULL)
    return !only_divisors && cls_token_is (outline, opening - 1, "mad24 mul24") && place < 2;
  body = macro != NULL ? macro->body : cls_span_inside (outline, function->body);
  parameter = cls_span_of_argument (
      outline, macro != NULL ? macro->parameters.first - 1 : function->parameters, place);
  for (int i = body.first; i <= body.last; i++)
    if (cls_token_is (outline, i, cls_token (outline, parameter.last)->text)
        && is_stride (outline, (ClsSpan){ i, i }, only_divisors, depth + 1))
      return TRUE;
  return FALSE;
}

static gboolean
is_stride (const ClsOutline *outline, ClsSpan span, gboolean only_divisors, guint depth)
{
  int opening = cls_token_find_opening (outline, span.first), place = 0;

  if (cls_token_is (outline, span.last + 1, "*")
      || (cls_token_is (outline, span.first - 1, "* / %") && cls_token_is_binary (outline, span.first - 1)))
    return !only_divisors || cls_token_is (outline, span.first - 1, "/ %");
  if (cls_token_is (outline, span.first - 1, "+= -="))
    return !only_divisors && cls_token (outline, span.first - 2)->variable != NULL;
  if (depth == MAX_DEPTH || !cls_token_is (outline, span.first - 1, "( ,")
      || !cls_token_is (outline, span.last + 1, ") ,"))
    return FALSE;
  if (cls_token (outline, opening - 1)->kind != CLS_TOKEN_NAME)
    return is_stride (outline, (ClsSpan){ opening, span.last + 1 }, only_divisors, depth + 1);

  for (int i = opening + 1; i < span.first; i = cls_token_skip (outline, i))
    place += cls_token_is (outline, i, ",");
  return takes_stride (outline, opening, place, only_divisors, depth);
}

gboolean
cls_span_is_stride (const ClsOutline *outline, ClsSpan span)
{
  return is_stride (outline, span, FALSE, 0);
}

gboolean
cls_span_is_divisor (const ClsOutline *outline, ClsSpan span)
{
  return is_stride (outline, span, TRUE, 0);
}

/* The walk from an access back to the words that give it its stride. */
typedef struct
{
  ClsCandidate *candidate;
  const ClsFormula *formula;
  gint64 used, needed;
  GHashTable *seen;
} Walk;

static void walk_span (Walk *walk, ClsSpan span, guint depth);

static void
replace_stride (Walk *walk, ClsSpan span, gint64 needed)
{
  ClsCandidate *candidate = walk->candidate;
  const ClsSubject *subject = candidate->subject;
  g_autofree char *before = cls_span_dup_text (subject->outline, span);
  g_autofree char *index = cls_subject_dup_measured (subject, span);
  g_autofree char *after = cls_subject_name_size (subject, needed, span.first, index);

  if (candidate->fix == NULL)
    cls_candidate_set_fix (candidate, "Step by %s instead of %s on line %d.", after, before,
                           cls_token (subject->outline, span.first)->line);
  cls_candidate_replace (candidate, span, "%s", after);
}

static void
walk_variable (Walk *walk, const ClsVariable *variable, guint depth)
{
  const ClsOutline *outline = walk->candidate->subject->outline;
  const ClsObject *object =
      cls_program_get_object (walk->candidate->subject->result->program, walk->formula->object);
  const char *function = cls_token (outline, variable->function->name)->text;

  walk_span (walk, variable->value, depth);
  for (int i = variable->token + 1; i < variable->scope_end; i++)
    if (cls_token (outline, i)->variable == variable && cls_token_is (outline, i + 1, "= += -=")
        && !cls_token_is (outline, i - 1, "*"))
      walk_span (walk, cls_span_around (outline, i + 2, CLS_BINDS_CHOICE), depth);

  /* A helper may serve several buffers: only the calls that are given this one count. */
  for (int i = 1; variable->parameter >= 0 && !variable->function->is_kernel && i < outline->n_code; i++)
    if (cls_token (outline, i)->statement != NULL && cls_token_is (outline, i, function)
        && cls_span_find (outline, cls_span_inside (outline, i + 1), object->name) != 0)
      {
        ClsSpan argument = cls_span_of_argument (outline, i + 1, variable->parameter);

        walk_span (walk, argument, depth);
      }
}

static void
walk_span (Walk *walk, ClsSpan span, guint depth)
{
  const ClsSubject *subject = walk->candidate->subject;
  const ClsOutline *outline = subject->outline;

  for (int i = span.first; depth < MAX_DEPTH && !cls_span_is_empty (span) && i <= span.last; i++)
    {
      const ClsToken *token = cls_token (outline, i);
      const ClsMacro *macro =
          token->kind == CLS_TOKEN_NAME ? cls_outline_find_macro (outline, token->text) : NULL;
      ClsSpan operand = token->kind == CLS_TOKEN_NAME ? cls_span_of_operand (outline, i) : (ClsSpan){ i, i };
      gint64 value = 0, width = walk->formula->width;
      gboolean is_size = cls_subject_evaluate (subject, operand, &value);

      if (is_size && token->variable != NULL && token->variable->parameter >= 0
          && !token->function->is_kernel)
        is_size = FALSE; /* the call is the place to change it */
      if (is_size && cls_span_is_stride (outline, operand) && value == walk->used)
        replace_stride (walk, operand, walk->needed);
      else if (is_size && cls_span_is_stride (outline, operand) && value * width == walk->used
               && walk->needed % width == 0)
        replace_stride (walk, operand, walk->needed / width);
      else if (!is_size && token->variable != NULL
               && g_hash_table_add (walk->seen, (gpointer) token->variable))
        walk_variable (walk, token->variable, depth + 1);
      else if (!is_size && macro != NULL)
        walk_span (walk, macro->body, depth + 1);
    }
}

/* For an index that several buffers share, or that has no rows in it: takes it apart and joins it anew. */
static void
rewrap_access (ClsCandidate *candidate, const ClsFormula *formula, gint64 needed)
{
  const ClsSubject *subject = candidate->subject;
  ClsSpan access = cls_subject_find_site (subject, formula->site);
  ClsSpan inside = cls_span_inside (subject->outline, access.first + 1);
  g_autofree char *index = cls_span_dup_operand (subject->outline, inside, CLS_BINDS_OPERAND);
  g_autofree char *used = cls_subject_name_size (subject, formula->stride, access.first, NULL);
  g_autofree char *step = cls_subject_name_size (subject, needed, access.first, NULL);

  candidate->is_void |= !cls_token_is (subject->outline, access.first + 1, "[") || formula->width != 1;
  cls_candidate_replace (candidate, inside, "%s / %s * %s + %s %% %s", index, used, step, index, used);
  if (candidate->fix == NULL)
    cls_candidate_set_fix (candidate, "Index %s by %s.", formula->buffer_name, formula->needs);
}

static ClsCandidate *
propose_stride (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFormula *formula,
                const ClsLayout *layout)
{
  gboolean ignores_padding = (gint64) formula->stride == get_line_length (layout);
  ClsCandidate *candidate = cls_inquiry_propose (
      inquiry, subject, ignores_padding ? CLS_CAUSE_PADDING_IGNORED : CLS_CAUSE_WRONG_STRIDE,
      CLS_RANK_TRACED);

  cls_candidate_set_reason (candidate, "%s", formula->sentence);
  return candidate;
}

/* A stride is evidence by itself where the launch has gone astray on that very buffer. */
static const ClsFinding *
find_symptom (const ClsInquiry *inquiry, const ClsFormula *formula)
{
  for (guint i = 0; i < inquiry->report->findings->len; i++)
    {
      const ClsFinding *finding = cls_report_get_finding (inquiry->report, i);

      if (cls_finding_is_fault (finding) && finding->buffer == formula->buffer && formula->buffer >= 0
          && (finding->kind == CLS_KIND_OUT_OF_BOUNDS || finding->kind == CLS_KIND_PADDING_ACCESS
              || finding->kind == CLS_KIND_UNWRITTEN_OUTPUT))
        return finding;
    }
  return NULL;
}

void
cls_propose_strides (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const GPtrArray *formulas = cls_inquiry_get_formulas (inquiry, subject);
  ClsCandidate *by_words = NULL, *by_wrapping = NULL, *by_packing = NULL;

  for (guint i = 0; i < formulas->len; i++)
    {
      const ClsFormula *formula = formulas->pdata[i];
      g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
      ClsLayout layout;
      ClsType type;

      if (!formula->disagrees)
        continue;
      cls_run_describe_object (subject->run, subject->index, formula->object, &type, &layout);
      if (by_words == NULL)
        {
          by_words = propose_stride (inquiry, subject, formula, &layout);
          by_wrapping = propose_stride (inquiry, subject, formula, &layout);
          by_packing = propose_stride (inquiry, subject, formula, &layout);
          by_wrapping->rank = CLS_RANK_BROAD;
          by_wrapping->is_void = by_wrapping->cause != CLS_CAUSE_PADDING_IGNORED;
          by_packing->rank = CLS_RANK_BROAD;
          by_packing->line = formula->location.line;
          cls_candidate_set_fix (by_packing, "Index %s by %s.", formula->buffer_name, formula->needs);
        }
      if (by_words->finding == NULL && find_symptom (inquiry, formula) != NULL
          && (formula->buffer < 0 || !cls_case_get_buffer (inquiry->kase, formula->buffer)->inferred
              || by_words->cause == CLS_CAUSE_PADDING_IGNORED))
        {
          by_words->finding = by_wrapping->finding = by_packing->finding = find_symptom (inquiry, formula);
          by_words->support = by_wrapping->support = by_packing->support = CLS_SUPPORT_LIKELY;
        }

      walk_span (&(Walk){ by_words, formula, formula->stride, cls_layout_get_stride (&layout), seen },
                 cls_subject_find_site (subject, formula->site), 0);
      rewrap_access (by_wrapping, formula, cls_layout_get_stride (&layout));
      if (formula->buffer >= 0 && (gint64) formula->stride == get_line_length (&layout)
          && cls_case_get_buffer (inquiry->kase, formula->buffer)->raw == NULL)
        {
          ClsLayout *packed = &cls_candidate_edit_buffer (by_packing, formula->buffer)->layout;

          packed->stored_rows = packed->rows;
          packed->stored_columns = packed->columns;
          cls_candidate_set_fix (by_packing, "Pass the data without padding, or index it by %s.",
                                 formula->needs);
        }
    }
  if (by_words != NULL && by_words->fix == NULL)
    by_words->support = CLS_SUPPORT_GUESS;
}
