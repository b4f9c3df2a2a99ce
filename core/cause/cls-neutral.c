#include "cls-neutral.h"

#include "cls-taint.h"

#include <string.h>

/* How a statement builds on the old value of what it sets. */
typedef enum
{
  COMBINES_NOT,
  COMBINES_AS_SUM, /* or by anything else that 0 leaves unchanged */
  COMBINES_AS_PRODUCT,
  COMBINES_AS_MINIMUM,
  COMBINES_AS_MAXIMUM,
  COMBINES_BY_AND,
  COMBINES_OTHERWISE,
} Combination;

ClsBuiltinKind
cls_node_read_extreme (const ClsNode *test, const ClsNode *chosen)
{
  CLS_FOR_EACH_NODE (node, test)
    for (guint side = 0; cls_node_is_ordering (node) && side < 2; side++)
      if (cls_node_equal (node->children[side], chosen))
        {
          const guint lesser = node->op == CLS_OP_LESS || node->op == CLS_OP_LESS_EQUAL ? 0 : 1;

          return side == lesser ? CLS_BUILTIN_MIN : CLS_BUILTIN_MAX;
        }
  return CLS_BUILTIN_OTHER;
}

static Combination
read_builtin (ClsBuiltinKind kind)
{
  static const Combination combinations[] = {
    [CLS_BUILTIN_MIN] = COMBINES_AS_MINIMUM,
    [CLS_BUILTIN_MAX] = COMBINES_AS_MAXIMUM,
    [CLS_BUILTIN_MULTIPLY] = COMBINES_AS_PRODUCT,
    [CLS_BUILTIN_MULTIPLY_ADD] = COMBINES_AS_SUM,
  };

  return kind < G_N_ELEMENTS (combinations) && combinations[kind] != COMBINES_NOT ? combinations[kind]
                                                                                  : COMBINES_OTHERWISE;
}

static Combination
read_atomic (const ClsNode *call)
{
  if (call->builtin->flags & (CLS_BUILTIN_EXCHANGES | CLS_BUILTIN_OVERWRITES))
    return COMBINES_OTHERWISE;
  if (strstr (call->name, "_min") != NULL)
    return COMBINES_AS_MINIMUM;
  if (strstr (call->name, "_max") != NULL)
    return COMBINES_AS_MAXIMUM;
  return strstr (call->name, "_and") != NULL ? COMBINES_BY_AND : COMBINES_AS_SUM;
}

/* Goes by the operator that is applied last, or else by the function that is called. */
static Combination
read_operation (const ClsNode *node)
{
  switch (node->op)
    {
    case CLS_OP_ADD:
    case CLS_OP_SUBTRACT:
    case CLS_OP_BIT_OR:
    case CLS_OP_BIT_XOR:
    case CLS_OP_OR:
      return COMBINES_AS_SUM;
    case CLS_OP_MULTIPLY:
    case CLS_OP_DIVIDE:
    case CLS_OP_AND:
      return COMBINES_AS_PRODUCT;
    case CLS_OP_BIT_AND:
      return COMBINES_BY_AND;
    default:
      if (node->kind == CLS_NODE_CHOICE)
        return read_builtin (cls_node_read_extreme (node->children[0], node->children[1]));
      return node->builtin != NULL ? read_builtin (node->builtin->kind) : COMBINES_OTHERWISE;
    }
}

/* How @write, which is an assignment, a step or an atomic call, changes @variable or its cells. */
static Combination
read_write (const ClsNode *write, const ClsVariable *variable)
{
  const ClsNode *choice = cls_node_find_if (write), *value = cls_node_get_last (write);

  if (write->kind == CLS_NODE_CALL)
    return read_atomic (write);
  if (write->type->kind == CLS_VALUE_POINTER)
    return COMBINES_NOT;
  if (cls_node_is_update (write))
    return read_operation (write);
  if (cls_node_mentions (value, variable))
    return read_operation (value);
  if (choice != NULL && cls_node_mentions (choice->condition, variable))
    return read_builtin (cls_node_read_extreme (choice->condition, value));
  return COMBINES_NOT;
}

/* How all of @variables are built on, where they agree. */
static Combination
read_writes (const ClsSubject *subject, GHashTable *variables)
{
  Combination found = COMBINES_NOT;

  CLS_FOR_EACH (ClsNode, node, subject->nodes)
    {
      const gboolean writes = cls_node_is_write (node) || cls_node_calls (node, CLS_BUILTIN_ATOMIC);
      const ClsVariable *variable = writes ? cls_node_find_base (node) : NULL;
      const Combination one = variable != NULL && g_hash_table_contains (variables, variable)
                                  ? read_write (node, variable)
                                  : COMBINES_NOT;

      if (one != COMBINES_NOT)
        found = found == COMBINES_NOT || found == one ? one : COMBINES_OTHERWISE;
    }
  return found;
}

/* Whether one of @variables, or a cell of it, is a whole argument of a minimum or a maximum. */
static Combination
read_operands (const ClsSubject *subject, GHashTable *variables)
{
  CLS_FOR_EACH (ClsNode, node, subject->nodes)
    if (cls_node_is_call (node->parent, CLS_CALLS (MIN) | CLS_CALLS (MAX)) && node->op == CLS_OP_NONE
        && g_hash_table_contains (variables, cls_node_find_base (node)))
      return read_operation (node->parent);
  return COMBINES_NOT;
}

const char *
cls_spell_limit (ClsType type, gboolean is_greatest)
{
  static const char *const limits[CLS_N_TYPES][2] = {
    [CLS_TYPE_CHAR] = { "CHAR_MIN", "CHAR_MAX" },  [CLS_TYPE_UCHAR] = { "0", "UCHAR_MAX" },
    [CLS_TYPE_SHORT] = { "SHRT_MIN", "SHRT_MAX" }, [CLS_TYPE_USHORT] = { "0", "USHRT_MAX" },
    [CLS_TYPE_INT] = { "INT_MIN", "INT_MAX" },     [CLS_TYPE_UINT] = { "0", "UINT_MAX" },
    [CLS_TYPE_LONG] = { "LONG_MIN", "LONG_MAX" },  [CLS_TYPE_ULONG] = { "0", "ULONG_MAX" },
  };

  if (cls_type_is_float (type))
    return is_greatest ? "INFINITY" : "-INFINITY";
  return limits[type][is_greatest != FALSE];
}

static gboolean
expects_extreme (const ClsInquiry *self)
{
  return self->expectation != NULL && cls_expect_kind_is_extreme (self->expectation->kind);
}

const char *
cls_inquiry_get_neutral (const ClsInquiry *self, ClsType type)
{
  return expects_extreme (self) ? cls_spell_limit (type, cls_expect_kind_is_minimum (self->expectation->kind))
                                : "0";
}

static const char *
spell (const ClsInquiry *inquiry, Combination combination, ClsType type)
{
  static const char *const values[COMBINES_OTHERWISE + 1] = {
    [COMBINES_AS_SUM] = "0", [COMBINES_AS_PRODUCT] = "1", [COMBINES_BY_AND] = "~0"
  };

  if (expects_extreme (inquiry))
    return cls_inquiry_get_neutral (inquiry, type);
  if (combination == COMBINES_AS_MINIMUM || combination == COMBINES_AS_MAXIMUM)
    return cls_spell_limit (type, combination == COMBINES_AS_MINIMUM);
  return values[combination];
}

const char *
cls_inquiry_find_start (const ClsInquiry *self, const ClsSubject *subject, const ClsVariable *variable,
                        ClsType type)
{
  g_autoptr (GHashTable) alone = g_hash_table_new (NULL, NULL);

  g_hash_table_add (alone, (gpointer) variable);
  return spell (self, read_writes (subject, alone), type);
}

const char *
cls_inquiry_find_filler (const ClsInquiry *self, const ClsSubject *subject, const ClsVariable *variable,
                         ClsType type)
{
  g_autoptr (GHashTable) receivers = cls_subject_dup_receivers (subject, variable);
  Combination combination = read_writes (subject, receivers);

  if (combination == COMBINES_NOT)
    combination = read_operands (subject, receivers);

  /* Data that goes into no running value is commonly taken to be 0 beyond its edge. */
  return spell (self, combination != COMBINES_NOT ? combination : COMBINES_AS_SUM, type);
}

void
cls_candidate_fill_buffer (ClsCandidate *candidate, guint index, const char *start)
{
  ClsBuffer *buffer = cls_candidate_edit_buffer (candidate, index);
  const int expectation = cls_case_find_expectation (candidate->kase, index);

  g_clear_pointer (&buffer->raw, g_bytes_unref);
  g_clear_pointer (&buffer->initialized, g_array_unref);
  buffer->data = CLS_DATA_GENERATED;
  buffer->generator = *start == '1' ? CLS_GENERATOR_ONES : CLS_GENERATOR_ZEROS;
  cls_candidate_set_fix (candidate,
                         *start == '1' ? N_ ("Fill %s with ones before the launch.")
                                       : N_ ("Fill %s with zeros before the launch."),
                         buffer->name);

  /* Elimination turns the identity into the inverse. */
  if (expectation >= 0 && cls_case_get_expectation (candidate->kase, expectation)->kind == CLS_EXPECT_INVERSE)
    {
      buffer->generator = CLS_GENERATOR_IDENTITY;
      cls_candidate_set_fix (candidate, N_ ("Fill %s with the identity before the launch."), buffer->name);
    }
  /* No generator makes a type's limit. */
  else if (!g_ascii_isdigit (*start))
    {
      candidate->is_void = TRUE;
      cls_candidate_set_fix (candidate, N_ ("Fill %s with %s before the launch."), buffer->name, start);
    }
}
