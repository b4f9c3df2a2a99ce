/* off-by-one: each comparison, loop start and index is moved by one, on a switchboard. */
#include "cls-families.h"

#include <string.h>

static gboolean
is_one (const ClsOutline *outline, int token)
{
  return cls_token_is (outline, token, "1 1u 1U");
}

/* Whether @span is plain integer arithmetic: moving it loads nothing, and its type is known. */
static gboolean
is_arithmetic (const ClsSubject *subject, ClsSpan span)
{
  const ClsOutline *outline = subject->outline;
  gint64 value;

  for (int i = span.first; i <= span.last; i++)
    {
      const ClsToken *token = cls_token (outline, i);

      if (cls_token_is (outline, i, "[ ++ -- " CLS_ASSIGNMENTS)
          || (token->variable != NULL && !cls_subject_is_integer (subject, token->variable)
              && !cls_token_is (outline, i + 1, "."))
          || (token->kind == CLS_TOKEN_NUMBER && !cls_subject_evaluate (subject, (ClsSpan){ i, i }, &value)))
        return FALSE;
    }
  return !cls_span_is_empty (span) && cls_subject_runs (subject, span.first);
}

/* @span plus @shift, as one would write it. */
static char *
dup_shifted (const ClsSubject *subject, ClsSpan span, int shift)
{
  const ClsOutline *outline = subject->outline;
  g_autofree char *text = cls_span_dup_operand (outline, span, CLS_BINDS_SUM);
  gint64 value;

  if (span.first == span.last && cls_token (outline, span.first)->kind == CLS_TOKEN_NUMBER
      && cls_subject_evaluate (subject, span, &value))
    return g_strdup_printf ("%" G_GINT64_FORMAT, value + shift);
  if (span.last - span.first >= 2 && is_one (outline, span.last)
      && cls_token_is (outline, span.last - 1, shift > 0 ? "-" : "+"))
    return cls_span_dup_text (outline, (ClsSpan){ span.first, span.last - 2 });
  return g_strdup_printf ("%s %c 1", text, shift > 0 ? '+' : '-');
}

static void
propose_shifts (ClsInquiry *inquiry, const ClsSubject *subject, ClsSpan span, const char *what)
{
  const ClsOutline *outline = subject->outline;
  g_autofree char *before = cls_span_dup_text (outline, span);
  gboolean is_stride = cls_token_is (outline, span.first - 1, "(") && cls_span_is_stride (outline, span);
  gint64 value;

  if (!is_arithmetic (subject, span) || !cls_subject_may_switch (subject, span.last))
    return;
  is_stride = is_stride && cls_subject_evaluate (subject, span, &value);
  for (int shift = -1; shift <= 1; shift += 2)
    {
      g_autofree char *after = dup_shifted (subject, span, shift);
      ClsCandidate *candidate;

      /* No id equals -1, so that would only switch the statement off. */
      if (g_str_equal (after, "-1") && cls_token_is (outline, span.first - 1, "== != <"))
        continue;
      candidate = cls_propose_slip (inquiry, subject,
                                    is_stride ? CLS_CAUSE_WRONG_STRIDE : CLS_CAUSE_OFF_BY_ONE, span, after);
      cls_candidate_set_reason (candidate, "The %s %s on line %d is one too %s.", is_stride ? "step" : what,
                                before, candidate->line, shift < 0 ? "high" : "low");
      if (strlen (after) < strlen (before) && !is_stride)
        candidate->rank = CLS_RANK_USUAL_SLIP;
    }
}

static gboolean
is_pointer (const ClsOutline *outline, ClsSpan span)
{
  const ClsVariable *variable = cls_token (outline, span.first)->variable;

  return span.first == span.last && variable != NULL && variable->is_pointer;
}

static gboolean
counts_from_one (const ClsOutline *outline, ClsSpan span)
{
  const ClsVariable *counter = span.first == span.last ? cls_token (outline, span.first)->variable : NULL;

  return counter != NULL && counter->is_changed && counter->value.first == counter->value.last
         && is_one (outline, counter->value.first);
}

static void
propose_comparison (ClsInquiry *inquiry, const ClsSubject *subject, int comparison)
{
  const ClsOutline *outline = subject->outline;
  ClsSpan left = cls_span_around (outline, comparison - 1, CLS_BINDS_SHIFT);
  ClsSpan right = cls_span_around (outline, comparison + 1, CLS_BINDS_SHIFT),
          whole = { left.first, right.last };
  const char *mark = cls_token (outline, comparison)->text;
  g_autofree char *left_text = cls_span_dup_text (outline, left),
                  *right_text = cls_span_dup_text (outline, right);
  g_autofree char *toggled =
      g_strdup_printf ("%s %c%s %s", left_text, mark[0], mark[1] == '=' ? "" : "=", right_text);
  gboolean drops_one = right.last - right.first >= 2 && is_one (outline, right.last)
                       && cls_token_is (outline, right.last - 1, "+ -");
  ClsCandidate *candidate;

  if (!is_arithmetic (subject, whole)
      && !(is_pointer (outline, left) && cls_span_find (outline, right, "[ ++ -- *") == 0))
    return;
  if (drops_one)
    propose_shifts (inquiry, subject, right, "bound");
  if (cls_token_is (outline, comparison, CLS_COMPARISONS))
    {
      candidate = cls_propose_slip (inquiry, subject, CLS_CAUSE_OFF_BY_ONE, whole, toggled);
      cls_candidate_set_reason (
          candidate, "The test %s %s %s on line %d is off by one: it is %s when %s equals %s.", left_text,
          mark, right_text, candidate->line, mark[1] == '=' ? "true" : "false", left_text, right_text);
      if (cls_token_is (outline, comparison, "<=") || counts_from_one (outline, left))
        candidate->rank = CLS_RANK_USUAL_SLIP;
    }
  if (!drops_one)
    propose_shifts (inquiry, subject, right, "bound");
}

/* `x < w || y < h` lets through what either test alone would. */
static void
propose_connective (ClsInquiry *inquiry, const ClsSubject *subject, int connective)
{
  const ClsOutline *outline = subject->outline;
  ClsSpan whole = cls_span_around (outline, connective, CLS_BINDS_LOGIC);
  g_autofree char *left = cls_span_dup_text (outline, (ClsSpan){ whole.first, connective - 1 });
  g_autofree char *right = cls_span_dup_text (outline, (ClsSpan){ connective + 1, whole.last });
  g_autofree char *text =
      g_strdup_printf ("%s %s %s", left, cls_token_is (outline, connective, "&&") ? "||" : "&&", right);
  ClsCandidate *candidate;

  if (!is_arithmetic (subject, whole) || cls_span_find (outline, whole, CLS_COMPARISONS) == 0)
    return;
  candidate = cls_propose_slip (inquiry, subject, CLS_CAUSE_MISSING_GUARD, whole, text);
  candidate->rank = CLS_RANK_USUAL_SLIP;
  cls_candidate_set_reason (candidate,
                            "The guard on line %d holds back only the work-items that are past both edges.",
                            candidate->line);
}

/* A halving loop whose first step is the whole group, or a quarter of it. */
static void
propose_first_step (ClsInquiry *inquiry, const ClsSubject *subject, const ClsVariable *counter)
{
  const ClsOutline *outline = subject->outline;
  g_autofree char *start = cls_span_dup_operand (outline, counter->value, CLS_BINDS_PRODUCT);
  gboolean halves = FALSE;

  for (int i = counter->token; i < counter->scope_end; i++)
    halves |= cls_token (outline, i)->variable == counter && cls_token_is (outline, i + 1, ">>= /= >> /");
  for (guint i = 0; halves && i < 2 && is_arithmetic (subject, counter->value); i++)
    {
      g_autofree char *text = g_strdup_printf ("%s %s 2", start, i == 0 ? "/" : "*");

      cls_candidate_set_reason (
          cls_propose_slip (inquiry, subject, CLS_CAUSE_OFF_BY_ONE, counter->value, text),
          "The halving of %s starts one step too %s.", counter->name, i == 0 ? "early" : "late");
    }
}

/* A count of tiles or chunks that leaves out the last, partial one. */
static void
propose_rounding_up (ClsInquiry *inquiry, const ClsSubject *subject, int division)
{
  const ClsOutline *outline = subject->outline;
  ClsSpan left = { cls_span_around (outline, division, CLS_BINDS_PRODUCT).first, division - 1 };
  ClsSpan right = cls_span_around (outline, division + 1, CLS_BINDS_OPERAND);
  g_autofree char *total = cls_span_dup_text (outline, left), *part = cls_span_dup_text (outline, right);
  g_autofree char *text = g_strdup_printf ("(%s + %s - 1) / %s", total, part, part);
  ClsCandidate *candidate;
  gint64 dividend, divisor;

  if (!cls_subject_evaluate (subject, left, &dividend) || !cls_subject_evaluate (subject, right, &divisor)
      || divisor < 2 || dividend % divisor == 0)
    return;
  candidate =
      cls_propose_slip (inquiry, subject, CLS_CAUSE_OFF_BY_ONE, (ClsSpan){ left.first, right.last }, text);
  candidate->rank = cls_token_is (outline, left.last, ")") ? CLS_RANK_SLIP : CLS_RANK_USUAL_SLIP;
  cls_candidate_set_reason (candidate,
                            "%s / %s rounds down, and so leaves out the last %" G_GINT64_FORMAT
                            " of %" G_GINT64_FORMAT ".",
                            total, part, dividend % divisor, dividend);
}

/* What is assigned later on, and sizes that serve as a limit without a comparison: `min (i, n)`, `i & n`. */
static void
propose_other_values (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;
  guint first = inquiry->candidates->len;
  gint64 value;

  for (int i = 1; i < outline->n_code; i++)
    if (cls_token_is (outline, i, "=")
        && cls_subject_is_integer (subject, cls_token (outline, i - 1)->variable))
      propose_shifts (inquiry, subject, cls_span_around (outline, i + 1, CLS_BINDS_CHOICE), "value");
    else if (cls_token (outline, i)->kind == CLS_TOKEN_NAME && cls_token_is (outline, i - 1, "( , & ? :")
             && cls_token_is (outline, i + 1, ") , : ;")
             && cls_subject_evaluate (subject, (ClsSpan){ i, i }, &value)
             && !cls_span_is_stride (outline, (ClsSpan){ i, i }))
      propose_shifts (inquiry, subject, (ClsSpan){ i, i }, "limit");
  cls_inquiry_demote (inquiry, first, CLS_RANK_FAR_SLIP);
}

/* What an edit does, whatever the names: its tokens and those beside it, with "_" for each name and
 * dimension. */
static char *
dup_pattern (const ClsCandidate *candidate)
{
  const ClsOutline *outline = candidate->subject->outline;
  const ClsEdit *edit = &g_array_index (candidate->edits, ClsEdit, 0);
  g_autofree char *text = g_strdup_printf (
      "%s %.*s : %s",
      cls_token_is (outline, edit->token - 1, "( && ||") ? "" : cls_token (outline, edit->token - 1)->text,
      (int) (edit->end - edit->start), outline->text + edit->start, edit->text);
  g_autoptr (ClsOutline) words = cls_outline_new (text, NULL);
  GString *pattern = g_string_new (NULL);

  for (int i = 1; i < words->n_code; i++)
    g_string_append (pattern, cls_token (words, i)->kind == CLS_TOKEN_NAME
                                      || cls_token_is (words, i - 2, CLS_ID_CALLS " " CLS_SIZE_CALLS)
                                  ? "_"
                                  : cls_token (words, i)->text);
  return g_string_free (pattern, FALSE);
}

void
cls_propose_bounds (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;
  int n_tokens = outline->tokens->len;
  guint first = inquiry->candidates->len;

  for (int i = 1; i < n_tokens; i++)
    if (cls_token_is (outline, i, "/") && cls_subject_may_switch (subject, i))
      propose_rounding_up (inquiry, subject, i);
  for (int i = 1; i < n_tokens; i++)
    if (cls_token_is (outline, i, CLS_COMPARISONS " == !=") && cls_subject_may_switch (subject, i))
      propose_comparison (inquiry, subject, i);
    else if (cls_token_is (outline, i, "&& ||") && cls_subject_may_switch (subject, i))
      propose_connective (inquiry, subject, i);

  for (guint i = 0; i < outline->variables->len; i++)
    {
      const ClsVariable *variable = outline->variables->pdata[i];

      if (!cls_subject_is_integer (subject, variable))
        continue;
      propose_shifts (inquiry, subject, variable->value, variable->is_changed ? "start" : "value");
      if (variable->is_changed)
        propose_first_step (inquiry, subject, variable);
    }

  for (int i = 1; i < n_tokens; i++)
    if (cls_token_is (outline, i, "["))
      propose_shifts (inquiry, subject, cls_span_inside (outline, i), "index");
    else if (is_one (outline, i) && cls_token_is (outline, i - 1, "+ -")
             && cls_token_is_binary (outline, i - 1) && cls_subject_may_switch (subject, i))
      {
        ClsSpan sum = { cls_span_around (outline, i, CLS_BINDS_SUM).first, i };

        if (cls_token_get_binding (outline, i + 1) < CLS_BINDS_PRODUCT
            || cls_token_is (outline, i + 1, ") ]"))
          propose_shifts (inquiry, subject, sum, "value");
      }
  propose_other_values (inquiry, subject);
  cls_propose_twins (inquiry, subject, first, dup_pattern);
}
