/* Walks a kernel's nodes once, keeping each variable's value as a sum of terms such as `id1 * width`.
 * Whatever is not a sum of products reads as nothing, which only makes the guess vaguer. */
#include "cls-axes.h"

#define MAX_TERMS 12
#define MAX_DEPTH 64

/* Stands for get_global_size() as a stride, whose length nothing in the kernel states. */
#define UNSTATED_STRIDE G_MAXUINT16

/* `axis * size.parameter * size.number`, where the first two may be absent. */
typedef struct
{
  int axis;
  ClsAxisSize size;
  gboolean is_group_id, is_local_id;
} Term;

typedef struct
{
  guint n_terms;
  Term terms[MAX_TERMS];
} Sum;

typedef struct
{
  const ClsKernel *kernel;
  ClsAxes *axes;
  GHashTable *values; /* a name to the Sum that it was last given, so loops over one name share an axis */
  int next_axis;
} Reader;

static Sum
sum_of (int axis, int parameter, gsize number)
{
  return (Sum){ 1, { { .axis = axis, .size = { parameter, number } } } };
}

static void
add_term (Sum *sum, Term term)
{
  if (sum->n_terms < MAX_TERMS)
    sum->terms[sum->n_terms++] = term;
}

static Sum
multiply (const Sum *left, const Sum *right)
{
  Sum product = { 0 };

  for (guint i = 0; i < left->n_terms; i++)
    for (guint j = 0; j < right->n_terms; j++)
      {
        const Term *a = &left->terms[i], *b = &right->terms[j];
        Term term = a->axis != CLS_NO_AXIS ? *a : *b;

        term.size.parameter = MAX (a->size.parameter, b->size.parameter);
        term.size.number = a->size.number * b->size.number;
        add_term (&product, term);
      }
  return product;
}

static gboolean
get_size (const Sum *sum, ClsAxisSize *size)
{
  *size = sum->terms[0].size;
  return sum->n_terms == 1 && sum->terms[0].axis == CLS_NO_AXIS
         && (size->parameter >= 0 ? size->number == 1 : size->number > 1);
}

/* The axis that walks @sum's terms. A loop outranks an id, since in `start + x` the id only fills a tile. */
static int
find_axis (const Sum *sum)
{
  int axis = CLS_NO_AXIS;

  for (guint i = 0; i < sum->n_terms; i++)
    if (axis < CLS_FIRST_LOOP_AXIS)
      axis = MAX (axis, sum->terms[i].axis);
  return axis;
}

static void
add_bound (Reader *reader, int axis, const Sum *limit)
{
  ClsAxisBound bound = { .axis = axis };

  if (axis != CLS_NO_AXIS && get_size (limit, &bound.size))
    g_array_append_val (reader->axes->bounds, bound);
}

static Sum
read_launch_query (const ClsNode *call)
{
  const ClsBuiltinKind kind = call->builtin->kind;
  const ClsNode *dimension = cls_node_get_last (call);
  Term term = { CLS_NO_AXIS, { -1, 1 }, kind == CLS_BUILTIN_GROUP_ID, kind == CLS_BUILTIN_LOCAL_ID };

  if (dimension == NULL || !dimension->is_constant || dimension->value < 0 || dimension->value > 2)
    return (Sum){ 0 };
  if (cls_node_asks_id (call))
    term.axis = (int) dimension->value;
  else if (kind == CLS_BUILTIN_GLOBAL_SIZE)
    term.size.number = UNSTATED_STRIDE;
  else if (kind != CLS_BUILTIN_LOCAL_SIZE && kind != CLS_BUILTIN_NUM_GROUPS)
    return (Sum){ 0 };
  return (Sum){ 1, { term } };
}

static Sum
read_variable (const Reader *reader, const ClsVariable *variable)
{
  const Sum *value = g_hash_table_lookup (reader->values, variable->name);

  if (value != NULL)
    return *value;
  return variable->parameter >= 0 ? sum_of (CLS_NO_AXIS, variable->parameter, 1) : (Sum){ 0 };
}

/* `id / width` and `id % width` make two axes of a launch in one dimension. */
static Sum
divide (Reader *reader, const Sum *left, const Sum *right, int axis)
{
  ClsAxisSize size;

  if (left->n_terms != 1 || left->terms[0].axis != 0 || left->terms[0].is_local_id || !get_size (right, &size)
      || reader->kernel->dimensions_used != 1)
    return (Sum){ 0 };
  reader->axes->is_flattened = TRUE;
  add_bound (reader, 0, right);
  return sum_of (axis, -1, 1);
}

static Sum
read_sum (Reader *reader, const ClsNode *node, guint depth)
{
  Sum left, right;

  /* A quotient such as TILE / WORK steps within a tile, and so says nothing of a matrix. */
  if (node->is_constant && node->op != CLS_OP_DIVIDE)
    return node->value >= 0 ? sum_of (CLS_NO_AXIS, -1, node->value) : (Sum){ 0 };
  if (node->kind == CLS_NODE_REFERENCE)
    return read_variable (reader, node->variable);
  if (node->builtin != NULL)
    return read_launch_query (node);
  if (depth > MAX_DEPTH)
    return (Sum){ 0 };
  if (node->kind == CLS_NODE_CAST)
    return read_sum (reader, node->children[0], depth + 1);
  if (node->kind == CLS_NODE_CHOICE)
    return read_sum (reader, node->body, depth + 1);
  if (node->kind != CLS_NODE_BINARY)
    return (Sum){ 0 };

  left = read_sum (reader, node->children[0], depth + 1);
  right = read_sum (reader, node->children[1], depth + 1);
  switch (node->op)
    {
    case CLS_OP_MULTIPLY:
      return multiply (&left, &right);
    case CLS_OP_DIVIDE:
    case CLS_OP_REMAINDER:
      return divide (reader, &left, &right, node->op == CLS_OP_DIVIDE ? 1 : 0);
    case CLS_OP_ADD:
    case CLS_OP_SUBTRACT:
      for (guint i = 0; i < right.n_terms; i++)
        add_term (&left, right.terms[i]);
      return left;
    default:
      /* A shift or a mask of an id still follows that id. */
      return left;
    }
}

/* The stride of an index: a parameter that multiplies an axis, else the number that multiplies every term
 * of some axis. */
static ClsAxisSize
find_stride (const Sum *index)
{
  gsize smallest[CLS_MAX_AXES] = { 0 };
  ClsAxisSize stride = { -1, 0 };
  guint n_axes = 0;

  for (guint i = 0; i < index->n_terms; i++)
    {
      const Term *term = &index->terms[i];

      if (term->axis == CLS_NO_AXIS)
        continue;
      if (term->size.parameter >= 0)
        return (ClsAxisSize){ term->size.parameter, 1 };
      if (smallest[term->axis] == 0 || term->size.number < smallest[term->axis])
        smallest[term->axis] = term->size.number;
    }
  for (int axis = 0; axis < CLS_MAX_AXES; axis++)
    {
      n_axes += smallest[axis] > 0;
      stride.number = MAX (stride.number, smallest[axis]);
    }
  if (n_axes < 2 || stride.number < 2)
    stride.number = 0;
  return stride;
}

static ClsAxisIndex
split_index (const Sum *index)
{
  ClsAxisIndex split = { .stride = find_stride (index) };
  Sum major = { 0 }, minor = { 0 };

  for (guint i = 0; i < index->n_terms; i++)
    {
      const ClsAxisSize *size = &index->terms[i].size;
      gboolean is_major = split.stride.parameter >= 0
                              ? size->parameter == split.stride.parameter
                              : split.stride.number > 0 && size->number >= split.stride.number;

      add_term (is_major ? &major : &minor, index->terms[i]);
    }
  split.major = find_axis (&major);
  split.minor = find_axis (&minor);
  split.by_group = index->n_terms == 1 && index->terms[0].is_group_id;
  if (split.stride.number == UNSTATED_STRIDE)
    split.stride.number = 0;
  return split;
}

static void
note_access (Reader *reader, const ClsVariable *parameter, const ClsNode *subscript)
{
  const Sum sum = read_sum (reader, subscript, 0);
  ClsAxisIndex index = split_index (&sum), *known = &reader->axes->indexes[parameter->parameter];

  if (known->major == CLS_NO_AXIS && (known->minor == CLS_NO_AXIS || index.major != CLS_NO_AXIS))
    *known = index;
  if (parameter->type->target->space == CLS_SPACE_LOCAL && index.stride.parameter < 0
      && reader->axes->tile == 0)
    reader->axes->tile = index.stride.number;
}

static gboolean
is_in_loop_setup (const ClsNode *node)
{
  const ClsNode *statement = cls_node_get_statement (node);

  return statement != NULL && cls_node_contains (statement->setup, node);
}

/* A variable that a `for` starts becomes an axis, and stays the same one in a later loop. */
static void
note_assignment (Reader *reader, const ClsVariable *variable, const ClsNode *assigned)
{
  const Sum *earlier = g_hash_table_lookup (reader->values, variable->name);
  const gboolean is_counter =
      earlier != NULL && earlier->n_terms == 1 && find_axis (earlier) >= CLS_FIRST_LOOP_AXIS;
  const gboolean starts_loop = is_in_loop_setup (assigned);
  Sum value = read_sum (reader, assigned, 0);

  if (starts_loop && (is_counter || reader->next_axis == CLS_MAX_AXES))
    return;
  if (starts_loop)
    value = sum_of (reader->next_axis++, -1, 1);
  g_hash_table_insert (reader->values, (gpointer) variable->name, g_memdup2 (&value, sizeof value));
}

/* A local id alone is held against a tile's size, which says nothing of a matrix. */
static void
note_comparison (Reader *reader, const ClsNode *comparison)
{
  const Sum left = read_sum (reader, comparison->children[0], 0);
  const Sum limit = read_sum (reader, comparison->children[1], 0);
  gboolean is_local = TRUE;

  for (guint i = 0; i < left.n_terms; i++)
    is_local &= left.terms[i].is_local_id || left.terms[i].axis == CLS_NO_AXIS;
  if (!is_local && find_stride (&left).number == 0)
    add_bound (reader, find_axis (&left), &limit);
}

static void
read_node (Reader *reader, const ClsNode *node)
{
  const ClsVariable *first = node->n_children > 0 ? node->children[0]->variable : NULL;

  if (node->kind == CLS_NODE_SUBSCRIPT && first != NULL && first->parameter >= 0
      && first->type->target != NULL)
    note_access (reader, first, node->children[1]);
  else if (node->kind == CLS_NODE_VARIABLE && node->variable->initializer != NULL)
    note_assignment (reader, node->variable, node->variable->initializer);
  else if (cls_node_is_assignment (node) && first != NULL)
    note_assignment (reader, first, node->children[1]);
  else if (cls_node_is_ordering (node) && node->op != CLS_OP_GREATER)
    note_comparison (reader, node);
  else if (cls_node_calls (node, CLS_BUILTIN_LOCAL_ID) || cls_node_calls (node, CLS_BUILTIN_GROUP_ID)
           || cls_node_calls (node, CLS_BUILTIN_LOCAL_SIZE) || cls_node_calls (node, CLS_BUILTIN_NUM_GROUPS))
    reader->axes->uses_groups = TRUE;
}

ClsAxes *
cls_axes_new (const ClsKernel *kernel)
{
  g_autoptr (GHashTable) values = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  ClsAxes *self = g_new0 (ClsAxes, 1);
  Reader reader = { kernel, self, values, CLS_FIRST_LOOP_AXIS };

  self->bounds = g_array_new (FALSE, FALSE, sizeof (ClsAxisBound));
  self->indexes = g_new (ClsAxisIndex, kernel->parameters->len);
  for (guint i = 0; i < kernel->parameters->len; i++)
    self->indexes[i] = (ClsAxisIndex){ CLS_NO_AXIS, CLS_NO_AXIS, { -1, 0 }, FALSE };
  CLS_FOR_EACH_NODE (node, kernel->function->body)
    read_node (&reader, node);
  return self;
}

void
cls_axes_free (ClsAxes *self)
{
  g_free (self->indexes);
  g_array_unref (self->bounds);

  g_free (self);
}
