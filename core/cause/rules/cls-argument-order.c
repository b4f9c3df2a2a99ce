/* The arguments are exchanged and rotated in every way that suits the parameters. */
#include "cls-argument-check.h"
#include "cls-rules.h"
#include "cls-strides.h"

#define MAX_ARGUMENTS 16 /* whose orders are tried */

/* Place i gets the argument that stood at @from[i]. */
typedef struct
{
  guint from[MAX_ARGUMENTS];
  guint moved[MAX_ARGUMENTS], n_moved; /* the places that change */
} Order;

static gboolean
can_move (const ClsSubject *subject, guint from, guint to)
{
  const ClsArgument *argument = cls_subject_get_argument (subject, from);
  const ClsBuffer *buffer = cls_subject_get_buffer (subject, from),
                  *old = cls_subject_get_buffer (subject, to);
  const ClsValueType *type = &cls_subject_get_parameter (subject, to)->type;

  if (!type->is_numeric)
    return TRUE;
  if (buffer != NULL)
    return old == NULL || buffer->inferred || buffer->type == type->element || buffer->type == old->type;

  /* A number in the place of another type turns into nonsense, such as a loop that all but never ends. */
  if (argument->kind == CLS_ARGUMENT_SCALAR
      && (cls_type_is_float (argument->type) != cls_type_is_float (type->element)
          || cls_type_get_size (argument->type) != type->size))
    return FALSE;
  return (argument->kind != CLS_ARGUMENT_SCALAR && argument->kind != CLS_ARGUMENT_NUMBER)
         || cls_type_holds (type->element, argument->value);
}

static char *
dup_argument_text (const ClsSubject *subject, guint place)
{
  const ClsArgument *argument = cls_subject_get_argument (subject, place);
  char number[CLS_NUMBER_TEXT_SIZE];

  switch (argument->kind)
    {
    case CLS_ARGUMENT_BUFFER:
      return g_strdup (cls_subject_get_buffer (subject, place)->name);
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

static void
reorder (ClsLaunch *launch, const Order *order)
{
  g_autofree ClsArgument *old =
      g_memdup2 (launch->arguments->data, launch->arguments->len * sizeof (ClsArgument));

  for (guint i = 0; i < launch->arguments->len; i++)
    g_array_index (launch->arguments, ClsArgument, i) = old[order->from[i]];
}

/* Whether argument @place only gives a step, and its value is passed in another place too. */
static gboolean
is_leading_dimension (const ClsSubject *subject, guint place, gint64 value)
{
  gint64 other;

  CLS_FOR_EACH (ClsNode, node, subject->nodes)
    if (node->variable == cls_subject_get_parameter (subject, place)->variable && !cls_node_is_stride (node))
      return FALSE;
  for (guint i = 0; i < subject->launch->arguments->len; i++)
    if (i != place && cls_subject_get_count (subject, i, &other) && other == value)
      return TRUE;
  return FALSE;
}

static gboolean
exchanges_rows_and_columns (const ClsSubject *subject, const Order *order)
{
  gint64 a, b;

  if (order->n_moved != 2 || !cls_subject_get_count (subject, order->moved[0], &a)
      || !cls_subject_get_count (subject, order->moved[1], &b))
    return FALSE;
  return cls_subject_has_shape (subject, a, b)
         && !(is_leading_dimension (subject, order->moved[0], a)
              && is_leading_dimension (subject, order->moved[1], b));
}

/* Exchanging the factors of a product does what transposing all three matrices does. The exchange is the
 * better account only if it puts the buffers back in the order in which the case has them. */
static gboolean
upsets_factors (const ClsInquiry *inquiry, const ClsSubject *subject, const Order *order)
{
  const ClsExpectation *expectation = inquiry->expectation;

  if (order->n_moved != 2 || expectation == NULL || expectation->kind != CLS_EXPECT_PRODUCT)
    return FALSE;
  return cls_subject_get_buffer (subject, order->moved[0])
             == cls_case_get_buffer (inquiry->kase, expectation->operands[0])
         && cls_subject_get_buffer (subject, order->moved[1])
                == cls_case_get_buffer (inquiry->kase, expectation->operands[1]);
}

static ClsRank
rank_order (ClsInquiry *inquiry, const ClsSubject *subject, const Order *order)
{
  /* An exchange with a size that the kernel never reads just gives the other one a new value. */
  for (guint i = 0; i < order->n_moved && subject->result->status == CLS_LAUNCH_DONE; i++)
    {
      const ClsParameter *parameter = cls_subject_get_parameter (subject, order->moved[i]);

      if (parameter->kind == CLS_PARAMETER_VALUE
          && !cls_node_mentions (subject->function->body, parameter->variable))
        return CLS_RANK_BROAD;
    }

  /* Sizes that give the right strides as they stand are less to blame than the launch. */
  if (exchanges_rows_and_columns (subject, order) && cls_inquiry_find_wrong_stride (inquiry, subject) == NULL)
    return CLS_RANK_HOST;
  return upsets_factors (inquiry, subject, order) ? CLS_RANK_TRACED : CLS_RANK_STATED;
}

static void
describe_order (ClsCandidate *candidate, const Order *order)
{
  const ClsSubject *subject = candidate->subject;
  g_autofree char *first = dup_argument_text (subject, order->moved[0]);
  g_autofree char *second = dup_argument_text (subject, order->moved[1]);
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < subject->launch->arguments->len; i++)
    {
      g_autofree char *text = dup_argument_text (subject, order->from[i]);

      g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", text);
    }
  cls_candidate_set_reason (
      candidate,
      candidate->rule == &cls_rule_swapped_dimensions
          ? N_ ("Rows and columns are exchanged in the arguments: %s gets %s, and %s gets %s.")
          : N_ ("The arguments are not in the order of the kernel's parameters: %s gets %s, and %s gets %s."),
      cls_subject_get_parameter (subject, order->moved[0])->name, first,
      cls_subject_get_parameter (subject, order->moved[1])->name, second);
  cls_candidate_set_fix (candidate, N_ ("Pass them as %s."), list->str);
}

/* With @everywhere, every launch of the kernel gets the order. */
static void
propose_order (ClsInquiry *inquiry, const ClsSubject *subject, Order order, gboolean everywhere)
{
  gboolean mends_mismatch = FALSE;
  ClsCandidate *candidate;

  for (guint i = 0; i < subject->launch->arguments->len; i++)
    {
      const ClsParameter *parameter = cls_subject_get_parameter (subject, i);

      if (!cls_argument_suits (cls_subject_get_argument (subject, order.from[i]), parameter))
        return;
      if (order.from[i] == i)
        continue;
      if (!can_move (subject, order.from[i], i))
        return;
      order.moved[order.n_moved++] = i;
      mends_mismatch |= !cls_argument_suits (cls_subject_get_argument (subject, i), parameter);
    }

  candidate = cls_inquiry_propose (inquiry, subject,
                                   exchanges_rows_and_columns (subject, &order) ? &cls_rule_swapped_dimensions
                                                                                : &cls_rule_argument_order,
                                   rank_order (inquiry, subject, &order));
  for (guint i = 0; i < inquiry->kase->launches->len; i++)
    {
      ClsLaunch *launch = cls_case_get_launch (cls_candidate_edit_case (candidate), i);

      if (i == subject->index
          || (everywhere && g_str_equal (launch->kernel, subject->launch->kernel)
              && launch->arguments->len == subject->launch->arguments->len))
        reorder (launch, &order);
    }
  describe_order (candidate, &order);

  /* Where an argument does not suit its place, an order in which all do needs no run. */
  if (mends_mismatch)
    {
      candidate->support = CLS_SUPPORT_LIKELY;
      candidate->finding = cls_inquiry_find (inquiry, subject, CLS_KIND_ARGUMENT_MISMATCH, NULL);
    }
}

/* The order in which the arguments from @first up to @end are turned by @shift places. */
static Order
rotate (guint first, guint end, guint shift)
{
  Order order = { 0 };

  for (guint i = 0; i < MAX_ARGUMENTS; i++)
    order.from[i] = i < first || i >= end ? i : first + (i - first + shift) % (end - first);
  return order;
}

static Order
exchange (guint a, guint b)
{
  Order order = rotate (0, 0, 0);

  order.from[a] = b;
  order.from[b] = a;
  return order;
}

static void
propose (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const guint n = subject->launch->arguments->len;

  if (subject->result->kernel == NULL || subject->result->kernel->parameters->len != n || n > MAX_ARGUMENTS)
    return;

  /* What the driver refuses of arguments that all suit their parameters is no matter of their order. */
  if (subject->result->status == CLS_LAUNCH_BAD_ARGUMENTS && subject->result->mismatches->len == 0)
    return;
  for (guint everywhere = 0; everywhere < MIN (2, inquiry->kase->launches->len); everywhere++)
    {
      for (guint i = 0; i < n; i++)
        for (guint j = i + 1; j < n; j++)
          propose_order (inquiry, subject, exchange (i, j), everywhere);
      for (guint first = 0; first < n; first++)
        for (guint end = first + 3; end <= n; end++)
          for (guint shift = 1; shift < end - first; shift++)
            propose_order (inquiry, subject, rotate (first, end, shift), everywhere);
    }
}

const ClsRule cls_rule_argument_order = {
  .cause = { "argument-order", N_ ("Arguments Out of Order") },
  .symptoms = CLS_ON (ARGUMENT_MISMATCH) | CLS_ON (ACCESS_VIOLATION) | CLS_ON_BAD_RUN,
  .propose = propose,
};
