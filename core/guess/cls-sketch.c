/* Walks a kernel's tokens once, keeping each variable's value as a sum of terms such as `id1 * width`.
 * Whatever is not a sum of products reads as nothing, which only makes the sketch vaguer. */
#include "cls-sketch.h"

#include <string.h>

#define MAX_TERMS 12
#define MAX_DEPTH 32

/* `axis * size.parameter * size.number`, where the first two may be absent. */
typedef struct
{
  int axis;
  ClsSketchSize size;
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
  ClsSketch *sketch;
  GPtrArray *tokens;
  guint at, depth;
  GHashTable *variables; /* name to Sum */
  int next_axis;
} Reader;

static Sum read_sum (Reader *reader);

static GPtrArray *
tokenize (const char *text)
{
  g_autoptr (GRegex) token =
      g_regex_new ("[\\w.]+|<<|>>|[-+*/<>=!]=|&&|\\|\\||\\+\\+|\\S", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GPtrArray *tokens = g_ptr_array_new_with_free_func (g_free);

  for (g_regex_match (token, text, 0, &match); g_match_info_matches (match); g_match_info_next (match, NULL))
    g_ptr_array_add (tokens, g_match_info_fetch (match, 0));
  return tokens;
}

static const char *
token_at (const Reader *reader, guint at)
{
  return at < reader->tokens->len ? g_ptr_array_index (reader->tokens, at) : "";
}

static gboolean
is_at (const Reader *reader, guint at, const char *token)
{
  return g_str_equal (token_at (reader, at), token);
}

static gboolean
take (Reader *reader, const char *token)
{
  gboolean found = is_at (reader, reader->at, token);

  reader->at += found;
  return found;
}

/* The place after the bracket that closes the one at @at. */
static guint
skip_brackets (const Reader *reader, guint at)
{
  int depth = 0;

  do
    {
      char first = token_at (reader, at++)[0];

      depth +=
          (first == '(' || first == '[' || first == '{') - (first == ')' || first == ']' || first == '}');
    }
  while (depth > 0 && at < reader->tokens->len);
  return at;
}

static int
find_parameter (const Reader *reader, const char *name)
{
  for (guint i = 0; i < reader->kernel->parameters->len; i++)
    if (g_str_equal (g_array_index (reader->kernel->parameters, ClsParameter, i).name, name))
      return i;
  return -1;
}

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
get_size (const Sum *sum, ClsSketchSize *size)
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
  ClsSketchBound bound = { .axis = axis };

  if (axis != CLS_NO_AXIS && get_size (limit, &bound.size))
    g_array_append_val (reader->sketch->bounds, bound);
}

static Sum
read_call (Reader *reader, const char *name)
{
  int dimension = token_at (reader, reader->at + 1)[0] - '0';
  Sum sum = sum_of (CLS_NO_AXIS, -1, 1);

  reader->at = skip_brackets (reader, reader->at);
  if (!g_str_has_prefix (name, "get_") || dimension < 0 || dimension > 2)
    return (Sum){ 0 };

  reader->sketch->uses_groups |= !g_str_has_prefix (name, "get_global");
  if (g_str_has_suffix (name, "_id"))
    sum.terms[0].axis = dimension;
  else if (g_str_equal (name, "get_global_size"))
    sum.terms[0].size.number = G_MAXUINT16; /* a stride, of a length that nothing here states */
  sum.terms[0].is_group_id = g_str_equal (name, "get_group_id");
  sum.terms[0].is_local_id = g_str_equal (name, "get_local_id");
  return sum;
}

static Sum
read_factor (Reader *reader)
{
  const char *token = token_at (reader, reader->at++);
  const Sum *variable = g_hash_table_lookup (reader->variables, token);
  int parameter = find_parameter (reader, token);

  if (g_str_equal (token, "(") && reader->depth < MAX_DEPTH)
    {
      guint end = skip_brackets (reader, reader->at - 1);
      Sum inner;

      reader->depth++;
      inner = read_sum (reader);
      reader->at = end;
      if (inner.n_terms == 0 && (g_ascii_isalpha (token_at (reader, end)[0]) || is_at (reader, end, "(")))
        inner = read_factor (reader); /* that was a cast */
      reader->depth--;
      return inner;
    }
  if (g_ascii_isdigit (token[0]))
    return sum_of (CLS_NO_AXIS, -1, g_ascii_strtoull (token, NULL, 0));
  if (is_at (reader, reader->at, "(") || is_at (reader, reader->at, "["))
    return read_call (reader, token);
  if (variable != NULL)
    return *variable;
  return parameter >= 0 ? sum_of (CLS_NO_AXIS, parameter, 1) : (Sum){ 0 };
}

/* `id / width` and `id % width` make two axes of a launch in one dimension. */
static Sum
divide (Reader *reader, const Sum *left, const Sum *right, int axis)
{
  ClsSketchSize size;

  if (left->n_terms != 1 || left->terms[0].axis != 0 || left->terms[0].is_local_id || !get_size (right, &size)
      || reader->kernel->dimensions_used != 1)
    return (Sum){ 0 };
  reader->sketch->is_flattened = TRUE;
  add_bound (reader, 0, right);
  return sum_of (axis, -1, 1);
}

static Sum
read_product (Reader *reader)
{
  Sum left = read_factor (reader);

  for (;;)
    {
      const char *sign = token_at (reader, reader->at);
      Sum right;

      if (!take (reader, "*") && !take (reader, "/") && !take (reader, "%"))
        return left;
      right = read_factor (reader);
      left = sign[0] == '*' ? multiply (&left, &right) : divide (reader, &left, &right, sign[0] == '/');
    }
}

static Sum
read_sum (Reader *reader)
{
  Sum sum = read_product (reader);

  while (take (reader, "+") || take (reader, "-"))
    {
      Sum next = read_product (reader);

      for (guint i = 0; i < next.n_terms; i++)
        add_term (&sum, next.terms[i]);
    }
  return sum;
}

static Sum
read_sum_at (Reader *reader, guint at)
{
  reader->at = at;
  return read_sum (reader);
}

/* The stride of an index: a parameter that multiplies an axis, else the number that multiplies every term
 * of some axis. */
static ClsSketchSize
find_stride (const Sum *index)
{
  gsize smallest[CLS_MAX_AXES] = { 0 };
  ClsSketchSize stride = { -1, 0 };
  guint n_axes = 0;

  for (guint i = 0; i < index->n_terms; i++)
    {
      const Term *term = &index->terms[i];

      if (term->axis == CLS_NO_AXIS)
        continue;
      if (term->size.parameter >= 0)
        return (ClsSketchSize){ term->size.parameter, 1 };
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

static ClsSketchIndex
split_index (const Sum *index)
{
  ClsSketchIndex split = { .stride = find_stride (index) };
  Sum major = { 0 }, minor = { 0 };

  for (guint i = 0; i < index->n_terms; i++)
    {
      const ClsSketchSize *size = &index->terms[i].size;
      gboolean is_major = split.stride.parameter >= 0
                              ? size->parameter == split.stride.parameter
                              : split.stride.number > 0 && size->number >= split.stride.number;

      add_term (is_major ? &major : &minor, index->terms[i]);
    }
  split.major = find_axis (&major);
  split.minor = find_axis (&minor);
  split.by_group = index->n_terms == 1 && index->terms[0].is_group_id;
  if (split.stride.number == G_MAXUINT16)
    split.stride.number = 0;
  return split;
}

static void
note_access (Reader *reader, int parameter, guint at)
{
  Sum sum = read_sum_at (reader, at);
  ClsSketchIndex index = split_index (&sum), *known = &reader->sketch->indexes[parameter];

  if (known->major == CLS_NO_AXIS && (known->minor == CLS_NO_AXIS || index.major != CLS_NO_AXIS))
    *known = index;
  if (g_array_index (reader->kernel->parameters, ClsParameter, parameter).space == CLS_SPACE_LOCAL
      && index.stride.parameter < 0 && reader->sketch->tile == 0)
    reader->sketch->tile = index.stride.number;
}

static void
note_assignment (Reader *reader, guint at, gboolean starts_loop)
{
  char *name = g_ptr_array_index (reader->tokens, at);
  const Sum *earlier = g_hash_table_lookup (reader->variables, name);
  Sum value = read_sum_at (reader, at + 2);
  gboolean is_counter =
      earlier != NULL && earlier->n_terms == 1 && find_axis (earlier) >= CLS_FIRST_LOOP_AXIS;

  if (starts_loop && (is_counter || reader->next_axis == CLS_MAX_AXES))
    return;
  if (starts_loop)
    value = sum_of (reader->next_axis++, -1, 1);
  g_hash_table_insert (reader->variables, name, g_memdup2 (&value, sizeof value));
}

static void
note_comparison (Reader *reader, guint at)
{
  const Sum *left = g_hash_table_lookup (reader->variables, token_at (reader, at));
  Sum limit = read_sum_at (reader, at + 2);

  if (left == NULL || find_stride (left).number > 0)
    return;
  for (guint i = 0; i < left->n_terms; i++)
    if (!left->terms[i].is_local_id)
      {
        add_bound (reader, find_axis (left), &limit);
        return;
      }
}

static void
read_body (Reader *reader, guint start, guint end)
{
  g_autoptr (GString) body = g_string_new (NULL);
  gboolean starts_loop = FALSE;

  for (guint at = start; at < end; at++)
    {
      const char *token = token_at (reader, at);
      int parameter = find_parameter (reader, token);

      g_string_append_printf (body, "%s ", token);
      if (g_str_equal (token, "for") || g_str_equal (token, ";"))
        starts_loop = token[0] == 'f';
      else if (parameter >= 0 && is_at (reader, at + 1, "["))
        note_access (reader, parameter, at + 2);
      else if (is_at (reader, at + 1, "=") && g_ascii_isalpha (token[0]))
        note_assignment (reader, at, starts_loop);
      else if (is_at (reader, at + 1, "<") || is_at (reader, at + 1, ">=") || is_at (reader, at + 1, "<="))
        note_comparison (reader, at);
      else if (g_str_has_prefix (token, "get_"))
        read_sum_at (reader, at);
    }
  reader->sketch->body = g_string_free (g_steal_pointer (&body), FALSE);
}

/* The place of the brace that opens the kernel's body, or past the last token. */
static guint
find_body (const Reader *reader)
{
  for (guint at = 0; at < reader->tokens->len; at++)
    if (is_at (reader, at, reader->kernel->name) && is_at (reader, at + 1, "("))
      {
        guint after = skip_brackets (reader, at + 1);

        if (is_at (reader, after, "{"))
          return after;
      }
  return reader->tokens->len;
}

ClsSketch *
cls_sketch_new (const ClsProgram *program, const ClsKernel *kernel)
{
  g_autoptr (GPtrArray) tokens = tokenize (program->expanded);
  g_autoptr (GHashTable) variables = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  ClsSketch *self = g_new0 (ClsSketch, 1);
  Reader reader = { kernel, self, tokens, .variables = variables, .next_axis = CLS_FIRST_LOOP_AXIS };
  guint body = find_body (&reader);

  self->bounds = g_array_new (FALSE, FALSE, sizeof (ClsSketchBound));
  self->indexes = g_new (ClsSketchIndex, kernel->parameters->len);
  for (guint i = 0; i < kernel->parameters->len; i++)
    self->indexes[i] = (ClsSketchIndex){ CLS_NO_AXIS, CLS_NO_AXIS, { -1, 0 }, FALSE };
  read_body (&reader, body, skip_brackets (&reader, body));
  return self;
}

void
cls_sketch_free (ClsSketch *self)
{
  g_free (self->indexes);
  g_array_unref (self->bounds);
  g_free (self->body);
  g_free (self);
}
