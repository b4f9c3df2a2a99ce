/* Works out integer expressions of the source from a launch's arguments and sizes. */
#include "cls-subject.h"

#include <string.h>

#define MAX_DEPTH 12
#define MAX_STEPS 2000
#define MAX_VALUE G_MAXINT32 /* so that no product overflows */

typedef struct
{
  const ClsSubject *subject;
  const gint64 *group, *local; /* a work-item's ids, or NULL where the value must not depend on them */
  guint steps;
} Evaluation;

static gboolean evaluate (Evaluation *evaluation, ClsSpan span, guint depth, gint64 *value);

/* What the kernel passes for a helper's parameter, in the first call. */
static ClsSpan
find_passed (const ClsSubject *subject, const ClsVariable *parameter)
{
  const ClsOutline *outline = subject->outline;
  const char *name = cls_token (outline, parameter->function->name)->text;

  for (int i = 1; i < outline->n_code; i++)
    if (cls_token (outline, i)->statement != NULL && cls_token_is (outline, i, name)
        && g_hash_table_contains (subject->reached, cls_token (outline, i)->function))
      return cls_span_of_argument (outline, i + 1, parameter->parameter);
  return (ClsSpan){ 0 };
}

static gboolean
evaluate_call (Evaluation *evaluation, int name, guint depth, gint64 *value)
{
  const ClsSubject *subject = evaluation->subject;
  const ClsOutline *outline = subject->outline;
  gint64 d, global, size;

  if (!evaluate (evaluation, cls_span_inside (outline, name + 1), depth, &d) || d < 0 || d > 2)
    return FALSE;
  global = cls_range_get (&subject->launch->global, d);
  size = cls_subject_get_group_size (subject, d);

  if (cls_token_is (outline, name, "get_global_size"))
    *value = global;
  else if (cls_token_is (outline, name, "get_local_size"))
    *value = size;
  else if (cls_token_is (outline, name, "get_num_groups"))
    *value = global / size;
  else if (evaluation->group == NULL || !cls_token_is (outline, name, CLS_ID_CALLS))
    return FALSE;
  else if (cls_token_is (outline, name, "get_global_id"))
    *value = evaluation->group[d] * size + evaluation->local[d];
  else
    *value = cls_token_is (outline, name, "get_local_id") ? evaluation->local[d] : evaluation->group[d];
  return TRUE;
}

static gboolean
evaluate_word (Evaluation *evaluation, int word, guint depth, gint64 *value)
{
  const ClsSubject *subject = evaluation->subject;
  const ClsToken *token = cls_token (subject->outline, word);
  const ClsVariable *variable = token->variable;
  const ClsMacro *macro;
  char *end;

  if (token->kind == CLS_TOKEN_NUMBER)
    {
      *value = g_ascii_strtoll (token->text, &end, 0);
      return end[strspn (end, "uUlL")] == '\0';
    }
  if (variable == NULL)
    return (macro = cls_outline_find_macro (subject->outline, token->text)) != NULL && !macro->takes_arguments
           && evaluate (evaluation, macro->body, depth, value);
  if (variable->is_changed || !cls_subject_is_integer (subject, variable))
    return FALSE;
  if (variable->parameter < 0)
    return evaluate (evaluation, variable->value, depth, value);
  if (variable->function == subject->function)
    return cls_subject_get_count (subject, variable->parameter, value);
  return evaluate (evaluation, find_passed (subject, variable), depth, value);
}

static gboolean
apply (const char *operator, gint64 left, gint64 right, gint64 *value)
{
  if (strchr ("/%", operator[0]) != NULL && right == 0)
    return FALSE;
  if (strchr ("<>", operator[0]) != NULL && (right < 0 || right > 31 || left < 0))
    return FALSE;

  switch (operator[0])
    {
    case '+':
      *value = left + right;
      break;
    case '-':
      *value = left - right;
      break;
    case '*':
      *value = left * right;
      break;
    case '/':
      *value = left / right;
      break;
    case '%':
      *value = left % right;
      break;
    default:
      *value = operator[0] == '<' ? left << right : left>> right;
    }
  return TRUE;
}

static gboolean
evaluate_operand (Evaluation *evaluation, ClsSpan span, guint depth, gint64 *value)
{
  const ClsOutline *outline = evaluation->subject->outline;
  int after = cls_token_skip (outline, span.first);
  ClsType type;

  if (span.first == span.last)
    return evaluate_word (evaluation, span.first, depth, value);
  if (cls_token_is (outline, span.first, "(") && after > span.last)
    return evaluate (evaluation, cls_span_inside (outline, span.first), depth, value);
  if (cls_token_is (outline, span.first, "("))
    return cls_outline_read_type (outline, after - 2, &type, NULL) && !cls_type_is_float (type)
           && evaluate (evaluation, (ClsSpan){ after, span.last }, depth, value);
  return cls_token_is (outline, after, "(") && cls_token (outline, after)->partner == span.last
         && evaluate_call (evaluation, span.first, depth, value);
}

static gboolean
evaluate (Evaluation *evaluation, ClsSpan span, guint depth, gint64 *value)
{
  const ClsOutline *outline = evaluation->subject->outline;
  ClsBinding loosest = CLS_BINDS_PRODUCT;
  gint64 left, right;
  int split = 0;

  if (cls_span_is_empty (span) || depth > MAX_DEPTH || evaluation->steps++ > MAX_STEPS)
    return FALSE;
  for (int i = span.first; i <= span.last; i = cls_token_skip (outline, i))
    if (cls_token_get_binding (outline, i) <= loosest)
      {
        loosest = cls_token_get_binding (outline, i);
        split = i;
      }

  if (split == 0)
    return evaluate_operand (evaluation, span, depth + 1, value) && *value >= -MAX_VALUE
           && *value <= MAX_VALUE;
  return loosest >= CLS_BINDS_SHIFT && evaluate (evaluation, (ClsSpan){ span.first, split - 1 }, depth, &left)
         && evaluate (evaluation, (ClsSpan){ split + 1, span.last }, depth, &right)
         && apply (cls_token (outline, split)->text, left, right, value) && ABS (*value) <= MAX_VALUE;
}

gboolean
cls_subject_evaluate (const ClsSubject *self, ClsSpan span, gint64 *value)
{
  Evaluation evaluation = { .subject = self };

  return evaluate (&evaluation, span, 0, value);
}

/* Tries it on one made-up work-item, whose ids are unlike each other and unlike any sum of them. */
gboolean
cls_subject_holds_id (const ClsSubject *self, const ClsVariable *variable, ClsVariableKind *kind,
                      guint *dimension)
{
  static const gint64 group[3] = { 1009, 2503, 4001 }, local[3] = { 101, 307, 701 };
  Evaluation evaluation = { self, group, local, 0 };
  gint64 value;

  if (!evaluate_word (&evaluation, variable->token, 0, &value))
    return FALSE;
  for (*dimension = 0; *dimension < 3; ++*dimension)
    {
      const gint64 ids[] = {
        [CLS_VARIABLE_GLOBAL_ID] =
            group[*dimension] * (gint64) cls_subject_get_group_size (self, *dimension) + local[*dimension],
        [CLS_VARIABLE_LOCAL_ID] = local[*dimension],
        [CLS_VARIABLE_GROUP_ID] = group[*dimension],
      };

      for (*kind = 0; *kind < G_N_ELEMENTS (ids); ++*kind)
        if (value == ids[*kind])
          return TRUE;
    }
  return FALSE;
}

static gboolean
depends_on (const ClsSubject *self, ClsSpan span, const char *calls, GHashTable *seen)
{
  if (cls_span_reaches (self->outline, span, calls))
    return TRUE;
  for (int i = span.first; i <= span.last; i++)
    {
      const ClsVariable *variable = cls_token (self->outline, i)->variable;

      if (variable == NULL || !g_hash_table_add (seen, (gpointer) variable))
        continue;
      if (depends_on (self,
                      variable->parameter >= 0 && !variable->function->is_kernel
                          ? find_passed (self, variable)
                          : variable->value,
                      calls, seen))
        return TRUE;
    }
  return FALSE;
}

gboolean
cls_subject_differs_in_group (const ClsSubject *self, ClsSpan span)
{
  return cls_subject_depends_on (self, span, "get_global_id get_local_id");
}

gboolean
cls_subject_depends_on (const ClsSubject *self, ClsSpan span, const char *calls)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  return depends_on (self, span, calls, seen);
}
