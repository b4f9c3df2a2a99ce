/* A size that the host passes with the wrong value. What the kernel uses it for decides the cause. */
#include "cls-families.h"

static gboolean
is_used_as_stride (const ClsSubject *subject, guint place)
{
  const ClsVariable *variable = cls_outline_find_parameter (subject->outline, subject->function, place);

  for (int i = 1; variable != NULL && i < (int) subject->outline->tokens->len; i++)
    if (cls_token (subject->outline, i)->variable == variable && i != variable->token
        && cls_span_is_stride (subject->outline, (ClsSpan){ i, i }))
      return TRUE;
  return FALSE;
}

static void
propose_value (ClsInquiry *inquiry, const ClsSubject *subject, guint place, gint64 passed, gint64 value)
{
  ClsCause cause = ABS (value - passed) == 1 ? CLS_CAUSE_OFF_BY_ONE : CLS_CAUSE_NONE;
  const char *name = cls_subject_get_parameter (subject, place)->name;
  ClsCandidate *candidate;

  /* A vector's one row is no size that anybody means. */
  if (value == passed || value < 0 || (value == 1 && passed > 2 && !is_used_as_stride (subject, place)))
    return;
  if (is_used_as_stride (subject, place)
      || cls_subject_judge_stride (subject, passed, value) == CLS_CAUSE_PADDING_IGNORED)
    cause = cls_subject_judge_stride (subject, passed, value);
  else if (cls_subject_has_shape (subject, passed, value))
    cause = CLS_CAUSE_SWAPPED_DIMENSIONS;

  candidate = cls_inquiry_propose (inquiry, subject, cause,
                                   cause == CLS_CAUSE_PADDING_IGNORED ? CLS_RANK_HOST : CLS_RANK_BROAD);
  cls_candidate_edit_argument (candidate, place)->value = value;
  cls_candidate_set_reason (
      candidate, "The host passes %" G_GINT64_FORMAT " for %s, %s %" G_GINT64_FORMAT ".", passed, name,
      cause == CLS_CAUSE_PADDING_IGNORED ? "but with its padding a row is" : "where the data calls for",
      value);
  cls_candidate_set_fix (candidate, "Pass %" G_GINT64_FORMAT " for %s.", value, name);
}

/* A float that the result starts from, or that weighs what it held before, as beta does in a product. */
static void
propose_zero (ClsInquiry *inquiry, const ClsSubject *subject, guint place)
{
  const ClsParameter *parameter = cls_subject_get_parameter (subject, place);
  const ClsArgument *argument = cls_subject_get_argument (subject, place);
  ClsCandidate *candidate;

  if (argument == NULL || (argument->kind != CLS_ARGUMENT_SCALAR && argument->kind != CLS_ARGUMENT_NUMBER)
      || argument->value == 0 || !parameter->type.is_numeric || !cls_type_is_float (parameter->type.element)
      || !cls_inquiry_has (inquiry, CLS_KIND_WRONG_RESULT))
    return;
  candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_MISSING_INITIALIZATION, CLS_RANK_BROAD);
  cls_candidate_edit_argument (candidate, place)->value = 0;
  cls_candidate_set_reason (candidate, "%s is not 0, so the result does not start from nothing.",
                            parameter->name);
  cls_candidate_set_fix (candidate, "Pass 0 for %s.", parameter->name);
}

void
cls_propose_argument_values (ClsInquiry *inquiry, const ClsSubject *subject)
{
  gint64 passed;

  for (guint place = 0; cls_subject_get_parameter (subject, place) != NULL; place++)
    if (cls_subject_get_count (subject, place, &passed))
      {
        for (guint i = 0; i < subject->launch->arguments->len; i++)
          {
            const ClsBuffer *buffer = cls_subject_get_buffer (subject, i);

            if (buffer == NULL)
              continue;
            propose_value (inquiry, subject, place, passed, buffer->layout.stored_columns);
            propose_value (inquiry, subject, place, passed, buffer->layout.columns);
            propose_value (inquiry, subject, place, passed, buffer->layout.stored_rows);
            propose_value (inquiry, subject, place, passed, buffer->layout.rows);
            propose_value (inquiry, subject, place, passed, buffer->layout.rows * buffer->layout.columns);
          }
        propose_value (inquiry, subject, place, passed, passed - 1);
        propose_value (inquiry, subject, place, passed, passed + 1);
      }
    else
      propose_zero (inquiry, subject, place);
}
