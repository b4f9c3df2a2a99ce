/* argument-order: the arguments are exchanged and rotated in every way that suits the parameters. */
#include "cls-families.h"

#define MAX_ARGUMENTS 16 /* whose orders are tried */

gboolean
cls_argument_suits (const ClsArgument *argument, const ClsParameter *parameter)
{
  if (argument->kind == CLS_ARGUMENT_LOCAL)
    return parameter->kind == CLS_PARAMETER_POINTER && parameter->space == CLS_SPACE_LOCAL;
  if (argument->kind == CLS_ARGUMENT_BUFFER || argument->kind == CLS_ARGUMENT_NULL)
    return parameter->kind == CLS_PARAMETER_IMAGE
           || (parameter->kind == CLS_PARAMETER_POINTER && parameter->space != CLS_SPACE_LOCAL);
  return parameter->kind == CLS_PARAMETER_VALUE || parameter->kind == CLS_PARAMETER_SAMPLER;
}

/* A number in the place of another type turns into nonsense, such as a loop that all but never ends. */
static gboolean
fits (const ClsArgument *argument, const ClsParameter *parameter)
{
  const ClsValueType *type = &parameter->type;

  if (!cls_argument_suits (argument, parameter))
    return FALSE;
  if (!type->is_numeric || (argument->kind != CLS_ARGUMENT_SCALAR && argument->kind != CLS_ARGUMENT_NUMBER))
    return TRUE;
  return cls_type_holds (type->element, argument->value)
         && (argument->kind == CLS_ARGUMENT_NUMBER
             || (cls_type_is_float (argument->type) == cls_type_is_float (type->element)
                 && cls_type_get_size (argument->type) == type->size));
}

/* Whether the buffer at @from would have its bytes taken for another type at @to, as the one there has not.
 */
static gboolean
is_misread (const ClsSubject *subject, guint from, guint to)
{
  const ClsBuffer *buffer = cls_subject_get_buffer (subject, from),
                  *old = cls_subject_get_buffer (subject, to);
  const ClsValueType *type = &cls_subject_get_parameter (subject, to)->type;

  return buffer != NULL && old != NULL && !buffer->inferred && type->is_numeric
         && buffer->type != type->element && buffer->type != old->type;
}

static char *
dup_argument_text (const ClsCase *kase, const ClsArgument *argument)
{
  char number[CLS_NUMBER_TEXT_SIZE];

  switch (argument->kind)
    {
    case CLS_ARGUMENT_BUFFER:
      return g_strdup (cls_case_get_buffer (kase, argument->buffer)->name);
    case CLS_ARGUMENT_SCALAR:
    case CLS_ARGUMENT_NUMBER:
      return g_strdup (cls_type_format (
          argument->kind == CLS_ARGUMENT_SCALAR ? argument->type : CLS_TYPE_DOUBLE, argument->value, number));
    case CLS_ARGUMENT_LOCAL:
      return g_strdup_printf ("local %zu", argument->size);
    default:
      return g_strdup (argument->kind == CLS_ARGUMENT_NULL ? "null" : "bytes");
    }
}

/* Place i of @launch gets the argument that stood at @order[i]. */
static void
reorder (ClsLaunch *launch, const guint *order)
{
  g_autofree ClsArgument *old =
      g_memdup2 (launch->arguments->data, launch->arguments->len * sizeof (ClsArgument));

  for (guint i = 0; i < launch->arguments->len; i++)
    g_array_index (launch->arguments, ClsArgument, i) = old[order[i]];
}

/* Whether argument @place only gives a step, and its value is passed in another place too. */
static gboolean
is_leading_dimension (const ClsSubject *subject, guint place)
{
  const ClsVariable *variable = cls_outline_find_parameter (subject->outline, subject->function, place);
  gboolean is_repeated = FALSE;
  gint64 own = 0, other;

  cls_subject_get_count (subject, place, &own);
  for (guint i = 0; i < subject->launch->arguments->len; i++)
    is_repeated |= i != place && cls_subject_get_count (subject, i, &other) && other == own;
  for (int i = 1; variable != NULL && i < (int) subject->outline->tokens->len; i++)
    if (cls_token (subject->outline, i)->variable == variable && i != variable->token
        && !cls_span_is_stride (subject->outline, (ClsSpan){ i, i }))
      return FALSE;
  return is_repeated;
}

static void
describe_order (ClsCandidate *candidate, const guint *moved, guint n_moved)
{
  const ClsSubject *subject = candidate->subject;
  const GArray *arguments = cls_candidate_edit_launch (candidate)->arguments;
  g_autoptr (GString) list = g_string_new (NULL);
  g_autofree char *first =
      dup_argument_text (subject->run->kase, cls_subject_get_argument (subject, moved[0]));
  g_autofree char *second =
      dup_argument_text (subject->run->kase, cls_subject_get_argument (subject, moved[1]));
  gint64 a, b;

  for (guint i = 0; i < arguments->len; i++)
    {
      g_autofree char *text =
          dup_argument_text (subject->run->kase, &g_array_index (arguments, ClsArgument, i));

      g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", text);
    }
  if (n_moved == 2 && cls_subject_get_count (subject, moved[0], &a)
      && cls_subject_get_count (subject, moved[1], &b) && cls_subject_has_shape (subject, a, b)
      && !(is_leading_dimension (subject, moved[0]) && is_leading_dimension (subject, moved[1])))
    candidate->cause = CLS_CAUSE_SWAPPED_DIMENSIONS;

  cls_candidate_set_reason (candidate, "%s: %s gets %s, and %s gets %s.",
                            candidate->cause == CLS_CAUSE_SWAPPED_DIMENSIONS
                                ? "Rows and columns are exchanged in the arguments"
                                : "The arguments are not in the order of the kernel's parameters",
                            cls_subject_get_parameter (subject, moved[0])->name, first,
                            cls_subject_get_parameter (subject, moved[1])->name, second);
  cls_candidate_set_fix (candidate, "Pass them as %s.", list->str);
}

/* Exchanging the factors of a product does what transposing all three matrices does. The exchange is the
 * better account only if it puts the buffers back in the order in which the case has them. */
static gboolean
upsets_factors (const ClsInquiry *inquiry, const ClsSubject *subject, const guint *moved, guint n_moved)
{
  const ClsArgument *first = cls_subject_get_argument (subject, moved[0]);
  const ClsArgument *second = cls_subject_get_argument (subject, moved[1]);
  const ClsExpectation *expectation =
      cls_inquiry_has_expectation (inquiry) ? cls_case_get_expectation (inquiry->kase, 0) : NULL;

  return n_moved == 2 && expectation != NULL && expectation->kind == CLS_EXPECT_PRODUCT
         && first->kind == CLS_ARGUMENT_BUFFER && second->kind == CLS_ARGUMENT_BUFFER
         && first->buffer == expectation->operands[0] && second->buffer == expectation->operands[1];
}

static gboolean
is_unused (const ClsSubject *subject, guint place)
{
  const ClsParameter *parameter = cls_subject_get_parameter (subject, place);

  return parameter->kind == CLS_PARAMETER_VALUE && subject->function != NULL
         && !cls_subject_uses (subject, parameter->name);
}

static gboolean
has_wrong_stride (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const GPtrArray *formulas = cls_inquiry_get_formulas (inquiry, subject);

  for (guint i = 0; i < formulas->len; i++)
    if (((const ClsFormula *) formulas->pdata[i])->disagrees)
      return TRUE;
  return FALSE;
}

static void
propose_order (ClsInquiry *inquiry, const ClsSubject *subject, const guint *order, gboolean everywhere)
{
  guint moved[MAX_ARGUMENTS], n_moved = 0;
  ClsCandidate *candidate;

  for (guint i = 0; i < subject->launch->arguments->len; i++)
    {
      if (!(order[i] == i ? cls_argument_suits : fits) (cls_subject_get_argument (subject, order[i]),
                                                        cls_subject_get_parameter (subject, i))
          || is_misread (subject, order[i], i))
        return;
      if (order[i] != i)
        moved[n_moved++] = i;
    }
  if (n_moved < 2)
    return;

  candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_ARGUMENT_ORDER,
                                   upsets_factors (inquiry, subject, moved, n_moved) ? CLS_RANK_TRACED
                                                                                     : CLS_RANK_STATED);
  for (guint i = 0; i < inquiry->kase->launches->len; i++)
    {
      ClsLaunch *launch = cls_case_get_launch (cls_candidate_edit_case (candidate), i);

      if (i == subject->index
          || (everywhere && g_str_equal (launch->kernel, subject->launch->kernel)
              && launch->arguments->len == subject->launch->arguments->len))
        reorder (launch, order);
    }
  describe_order (candidate, moved, n_moved);

  /* Sizes that give the right strides as they stand are less to blame than the launch. */
  if (candidate->cause == CLS_CAUSE_SWAPPED_DIMENSIONS && !has_wrong_stride (inquiry, subject))
    candidate->rank = CLS_RANK_HOST;

  /* An exchange with a size that the kernel never reads just gives the other one a new value. */
  for (guint i = 0; i < n_moved; i++)
    if (subject->result->status == CLS_LAUNCH_DONE && is_unused (subject, moved[i]))
      candidate->rank = CLS_RANK_BROAD;

  /* Where no argument suits its place, an order in which all do needs no run. */
  if (subject->result->status == CLS_LAUNCH_BAD_ARGUMENTS)
    for (guint i = 0; i < n_moved; i++)
      if (!cls_argument_suits (cls_subject_get_argument (subject, moved[i]),
                               cls_subject_get_parameter (subject, moved[i])))
        {
          candidate->support = CLS_SUPPORT_LIKELY;
          candidate->finding = cls_inquiry_find (inquiry, subject, CLS_KIND_ARGUMENT_MISMATCH, NULL);
        }
}

/* The order of @n arguments in which those from @first up to @end are turned by @shift places. */
static void
fill_rotation (guint *order, guint n, guint first, guint end, guint shift)
{
  for (guint i = 0; i < n; i++)
    order[i] = i < first || i >= end ? i : first + (i - first + shift) % (end - first);
}

void
cls_propose_argument_order (ClsInquiry *inquiry, const ClsSubject *subject)
{
  guint n = subject->launch->arguments->len, order[MAX_ARGUMENTS];

  if (subject->result->kernel == NULL || subject->result->kernel->parameters->len != n || n > MAX_ARGUMENTS)
    return;

  /* What the driver refuses of arguments that all suit their parameters is no matter of their order. */
  if (subject->result->status == CLS_LAUNCH_BAD_ARGUMENTS && subject->result->mismatches->len == 0)
    return;
  for (guint everywhere = 0; everywhere < MIN (2, inquiry->kase->launches->len); everywhere++)
    {
      for (guint i = 0; i < n; i++)
        for (guint j = i + 1; j < n; j++)
          {
            fill_rotation (order, n, 0, 0, 0);
            order[i] = j;
            order[j] = i;
            propose_order (inquiry, subject, order, everywhere);
          }
      for (guint first = 0; first < n; first++)
        for (guint end = first + 3; end <= n; end++)
          for (guint shift = 1; shift < end - first; shift++)
            {
              fill_rotation (order, n, first, end, shift);
              propose_order (inquiry, subject, order, everywhere);
            }
    }
}
