#include "cls-carriers.h"

gboolean
cls_subject_loads_data (const ClsSubject *subject, ClsSpan span, GHashTable *carriers)
{
  const ClsOutline *outline = subject->outline;

  for (int i = span.first; i <= span.last; i++)
    {
      const ClsVariable *variable = cls_token (outline, i)->variable;

      if (variable != NULL
          && (variable->is_pointer || variable->is_array || g_hash_table_contains (carriers, variable)))
        return TRUE;
    }
  return !cls_span_is_empty (span) && cls_span_reaches (outline, span, "[");
}

/* The variable that takes the value of the expression around @token, by assignment or as a parameter. */
static const ClsVariable *
find_receiver (const ClsOutline *outline, int token, ClsSpan *value)
{
  const ClsFunction *function = cls_outline_find_function (
      outline, cls_token (outline, cls_token_find_opening (outline, token + 1) - 1)->text);
  int target = token - 1;

  *value = cls_span_around (outline, token + 1, CLS_BINDS_CHOICE);
  while (cls_token_is (outline, target, "]"))
    target = cls_token (outline, target)->partner - 1;
  if (cls_token_is (outline, token, CLS_ASSIGNMENTS))
    return cls_token (outline, target)->variable;
  for (int place = 0; function != NULL && cls_token_is (outline, token, "( ,") && place < 32; place++)
    if (cls_span_of_argument (outline, cls_token_find_opening (outline, token + 1), place).first == token + 1)
      return cls_outline_find_parameter (outline, function, place);
  return NULL;
}

typedef gboolean ReceivesFunc (const ClsSubject *subject, const ClsVariable *receiver, ClsSpan value,
                               GHashTable *so_far);

/* Adds to @variables each that @receives a value, until there are no more. */
static GHashTable *
spread (const ClsSubject *subject, GHashTable *variables, ReceivesFunc *receives)
{
  for (gboolean grew = TRUE; grew;)
    {
      grew = FALSE;
      for (int i = 1; i < subject->outline->n_code; i++)
        {
          ClsSpan value;
          const ClsVariable *receiver =
              cls_token_is (subject->outline, i, CLS_ASSIGNMENTS " ( ,") && cls_subject_runs (subject, i)
                  ? find_receiver (subject->outline, i, &value)
                  : NULL;

          if (receiver != NULL && receives (subject, receiver, value, variables))
            grew |= g_hash_table_add (variables, (gpointer) receiver);
        }
    }
  return variables;
}

static gboolean
receives_data (const ClsSubject *subject, const ClsVariable *receiver, ClsSpan value, GHashTable *carriers)
{
  return !receiver->is_pointer && cls_subject_loads_data (subject, value, carriers);
}

GHashTable *
cls_subject_dup_carriers (const ClsSubject *subject)
{
  return spread (subject, g_hash_table_new (NULL, NULL), receives_data);
}

static gboolean
receives_from_any (const ClsSubject *subject, G_GNUC_UNUSED const ClsVariable *receiver, ClsSpan value,
                   GHashTable *sources)
{
  for (int i = value.first; i <= value.last; i++)
    if (cls_token (subject->outline, i)->variable != NULL
        && g_hash_table_contains (sources, cls_token (subject->outline, i)->variable))
      return TRUE;
  return FALSE;
}

GHashTable *
cls_subject_dup_receivers (const ClsSubject *subject, const ClsVariable *source)
{
  GHashTable *receivers = g_hash_table_new (NULL, NULL);

  g_hash_table_add (receivers, (gpointer) source);
  return spread (subject, receivers, receives_from_any);
}

gboolean
cls_subject_is_indexed_by_data (const ClsSubject *subject, guint site)
{
  ClsSpan access = cls_subject_find_site (subject, site);
  g_autoptr (GHashTable) carriers = cls_subject_dup_carriers (subject);

  return cls_token_is (subject->outline, access.first + 1, "[")
         && cls_subject_loads_data (subject, cls_span_inside (subject->outline, access.first + 1), carriers);
}

int
cls_subject_find_division (const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;
  g_autoptr (GHashTable) carriers = cls_subject_dup_carriers (subject);

  for (int i = 1; i < outline->n_code; i++)
    if (cls_token_is (outline, i, "/ /= native_recip native_divide half_recip half_divide")
        && cls_subject_runs (subject, i)
        && cls_subject_loads_data (subject, cls_span_around (outline, i + 1, CLS_BINDS_OPERAND), carriers))
      return cls_token (outline, i)->line;
  return 0;
}
