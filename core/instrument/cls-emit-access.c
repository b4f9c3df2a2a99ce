/* Reads and writes of memory: the hooks, and what stands around them. */
#include "cls-emitter.h"
#include "cls-value-use.h"

static gboolean
is_lane (const ClsNode *node)
{
  return node->kind == CLS_NODE_SWIZZLE
         || (node->kind == CLS_NODE_SUBSCRIPT && node->children[0]->type->kind == CLS_VALUE_VECTOR);
}

gboolean
cls_emitter_is_traced (const ClsNode *node)
{

  if (cls_node_get_pointer (node) != NULL)
    return node->type->kind != CLS_VALUE_VOID;
  if (node->kind == CLS_NODE_MEMBER || is_lane (node))
    return cls_emitter_is_traced (node->children[0]);
  return node->kind == CLS_NODE_REFERENCE
         && (node->type->space == CLS_SPACE_LOCAL || node->type->space == CLS_SPACE_GLOBAL);
}

static ClsLvalue
describe (ClsEmitter *self, const ClsNode *node, const ClsValueType *type, ClsSpace space)
{
  ClsLvalue memory = {
    .node = node,
    .space = space,
    .type = *type,
    .swizzle = "",
  };

  memory.type.spelling = cls_emitter_spell (self, type);
  memory.lanes = (1u << memory.type.lanes) - 1;
  return memory;
}

ClsLvalue
cls_emitter_describe_target (ClsEmitter *self, const ClsNode *node, const ClsNode *pointer)
{
  const ClsValueType *target = pointer->converted_type->target;
  ClsLvalue memory = describe (self, node, target, target->space);

  memory.address = cls_emit_pointer (self, pointer, &memory.origin);
  return memory;
}

static gboolean
lies_in_packed_struct (const ClsNode *node, gsize alignment)
{
  for (; node->kind == CLS_NODE_MEMBER || node->kind == CLS_NODE_SUBSCRIPT; node = node->children[0])
    if (node->kind == CLS_NODE_MEMBER && node->member_alignment < alignment)
      return TRUE;
  return FALSE;
}

/* Narrows @lanes, a list of the vector's lanes, to those that @accessor names. */
static guint
apply_swizzle (const char *accessor, int lanes[16], guint n_lanes)
{
  guint half = (n_lanes + 1) / 2, count = 0;
  gboolean is_halved = g_str_equal (accessor, "lo") || g_str_equal (accessor, "hi");
  gboolean is_alternate = g_str_equal (accessor, "even") || g_str_equal (accessor, "odd");
  gboolean is_numeric = g_ascii_tolower (*accessor) == 's';
  int chosen[16];

  for (; (is_halved || is_alternate) && count < half; count++)
    {
      guint at = is_halved ? count + (*accessor == 'h' ? half : 0) : 2 * count + (*accessor == 'o');

      chosen[count] = at < n_lanes ? lanes[at] : -1;
    }
  for (const char *c = accessor + is_numeric; !is_halved && !is_alternate && *c != '\0' && count < 16; c++)
    {
      const char *names = "xyzwrgba", *named = strchr (names, *c);
      guint at =
          is_numeric || named == NULL ? (guint) g_ascii_xdigit_value (*c) : (guint) (named - names) % 4;

      chosen[count++] = at < n_lanes ? lanes[at] : -1;
    }
  memcpy (lanes, chosen, count * sizeof *lanes);
  return count;
}

static ClsLvalue locate (ClsEmitter *self, const ClsNode *whole, const ClsNode *node);

/* Narrows @memory, and @lanes with it, to what the swizzle @node names. */
static void
narrow (ClsEmitter *self, ClsLvalue *memory, const ClsNode *node, int lanes[16], guint *n_lanes)
{
  if (*memory->swizzle == '\0')
    for (*n_lanes = 0; *n_lanes < memory->type.lanes; ++*n_lanes)
      lanes[*n_lanes] = (int) *n_lanes;
  memory->swizzle = cls_emitter_format (self, "%s.%s", memory->swizzle, node->name);
  *n_lanes = apply_swizzle (node->name, lanes, *n_lanes);
  memory->lanes = 0;
  for (guint i = 0; i < *n_lanes; i++)
    memory->lanes |= lanes[i] >= 0 ? 1u << lanes[i] : 0;
}

static ClsLvalue
describe_lanes (ClsEmitter *self, const ClsNode *whole, const ClsNode *node, int lanes[16], guint *n_lanes)
{
  ClsLvalue memory;

  if (!is_lane (node))
    {
      memory = describe (self, whole, node->type, CLS_SPACE_PRIVATE);
      memory.address = cls_emitter_format (self, "&%s", cls_emitter_slice (self, node->start, node->end));
      return memory;
    }
  memory = describe_lanes (self, whole, node->children[0], lanes, n_lanes);
  if (node->kind == CLS_NODE_SWIZZLE)
    narrow (self, &memory, node, lanes, n_lanes);
  else /* Which lane a subscript takes is not known here, as the holes of a struct are not. */
    memory.type.is_numeric = FALSE;
  return memory;
}

ClsLvalue
cls_emitter_describe_part (ClsEmitter *self, const ClsNode *part)
{
  guint n_lanes;
  int lanes[16];

  return describe_lanes (self, part, part, lanes, &n_lanes);
}

/* A swizzle has no address, so the whole vector is hooked, with a mask of the lanes. */
static ClsLvalue
locate_swizzled (ClsEmitter *self, const ClsNode *whole, const ClsNode *node, int lanes[16], guint *n_lanes)
{
  const ClsNode *vector = node->children[0];
  ClsLvalue memory;

  if (vector->kind == CLS_NODE_SWIZZLE)
    memory = locate_swizzled (self, whole, vector, lanes, n_lanes);
  else if (cls_node_get_pointer (node) != NULL)
    memory = cls_emitter_describe_target (self, whole, node->children[0]);
  else
    memory = locate (self, whole, vector);
  narrow (self, &memory, node, lanes, n_lanes);
  return memory;
}

static ClsLvalue
locate (ClsEmitter *self, const ClsNode *whole, const ClsNode *node)
{
  ClsLvalue memory, vector;
  guint n_lanes;
  int lanes[16];

  if (node->kind == CLS_NODE_SWIZZLE)
    return locate_swizzled (self, whole, node, lanes, &n_lanes);
  if (is_lane (node))
    {
      vector = locate (self, whole, node->children[0]);
      memory = describe (self, whole, node->type, vector.space);
      memory.origin = vector.origin;
      memory.address =
          cls_emitter_format (self, "(%s %s *) (%s) + (%s)", cls_space_get_qualifier (vector.space),
                              memory.type.spelling, vector.address, cls_emit (self, node->children[1]));
      if (*vector.swizzle != '\0')
        cls_emitter_give_up (self, N_ ("it takes a subscript of a swizzle"));
      return memory;
    }

  memory = describe (self, whole, node->type, node->type->space);
  memory.address = cls_emitter_format (self, "&%s", cls_emit_lvalue (self, node, TRUE, &memory.origin));
  memory.is_packed = lies_in_packed_struct (node, memory.type.alignment);
  return memory;
}

const char *
cls_emitter_pin (ClsEmitter *self, ClsLvalue *memory)
{
  const char *pointer = cls_emitter_name (self, "at"), *origin = cls_emitter_name (self, "origin");
  const char *type = memory->type.spelling, *loosening = "", *text;

  if (memory->is_packed)
    {
      type = cls_emitter_name (self, "packed");
      loosening = cls_emitter_format (self, "typedef %s __attribute__ ((aligned (1))) %s; ",
                                      memory->type.spelling, type);
    }
  type = cls_emitter_format (self, "%s %s%s *", type, memory->type.is_volatile ? "volatile " : "",
                             cls_space_get_qualifier (memory->space));
  text = cls_emitter_format (self, "%s%s%s = (%s) (%s); const __cls_origin %s = %s;", loosening, type,
                             pointer, type, memory->address, origin, memory->origin.text);
  memory->address = pointer;
  memory->origin.text = origin;
  return text;
}

/* The first guess of a compare-and-swap loop, the test that spares an atomic_max(), and a volatile poll
 * are plain reads that expect atomics beside them. */
static gboolean
expects_atomics (const ClsEmitter *self, const ClsLvalue *memory)
{
  return memory->type.is_volatile || self->traced->has_exchange || cls_value_spares_atomic (memory->node);
}

static const char *
write_counters (ClsEmitter *self, const ClsSite *site)
{
  GString *text = g_string_new ("(");

  for (guint i = 0; i < site->n_counters; i++)
    g_string_append_printf (text, "__cls->counters[%u] = %s, ", i, site->counters[i]);
  g_string_append (text, "0)");
  return cls_emitter_take (self, text);
}

static const char *
choose_hook (ClsSpace space, guint flags)
{
  static const char *const reads[] = { "PRIVATE", "READ_GLOBAL", "READ_LOCAL", "READ_CONSTANT" };

  if (space == CLS_SPACE_PRIVATE || !(flags & CLS_SHAPE_WRITES))
    return reads[space];
  return space == CLS_SPACE_LOCAL && !(flags & CLS_SHAPE_ATOMIC) ? "WRITE_LOCAL" : "INSPECT";
}

static gsize
get_lane_size (const ClsLvalue *memory)
{
  return memory->type.is_numeric ? cls_type_get_size (memory->type.element) : MIN (memory->type.alignment, 4);
}

guint
cls_lvalue_get_shape (const ClsLvalue *memory, guint flags)
{
  const ClsValueType *type = &memory->type;
  guint shape = flags | g_bit_nth_lsf (get_lane_size (memory), -1) << CLS_SHAPE_SIZE_SHIFT
                | memory->space << CLS_SHAPE_SPACE_SHIFT;

  shape |= type->is_numeric ? memory->lanes : CLS_SHAPE_STRUCT;
  shape |= type->is_numeric && cls_type_is_float (type->element) ? CLS_SHAPE_FLOAT : 0;
  shape |= memory->is_copy ? CLS_SHAPE_ASYNC : 0;
  if (flags == CLS_SHAPE_READS && *memory->swizzle == '\0' && !memory->is_update
      && cls_value_is_moved (memory->node))
    shape |= CLS_SHAPE_MOVED;
  return shape;
}

const char *
cls_emitter_hook (ClsEmitter *self, const ClsLvalue *memory, guint flags, const char **site_and_shape)
{
  const ClsValueType *type = &memory->type;
  gsize lane_size = get_lane_size (memory);
  ClsUse use = { .read = (flags & CLS_SHAPE_READS) != 0,
                 .written = (flags & CLS_SHAPE_WRITES) != 0,
                 .opaque = memory->space == CLS_SPACE_GENERIC,
                 .grain = memory->is_packed ? 1 : lane_size };
  ClsSite site = { .kind = flags & CLS_SHAPE_ATOMIC ? CLS_SITE_ATOMIC
                           : use.written            ? CLS_SITE_WRITE
                                                    : CLS_SITE_READ,
                   .space = memory->space,
                   .type = *type,
                   .is_update = memory->is_update,
                   .is_copy = memory->is_copy };
  guint shape = cls_lvalue_get_shape (memory, flags);
  const char *both;
  guint number;

  cls_flow_use (self->flow, memory->origin.vertex, use);
  if (use.opaque)
    {
      cls_emitter_add_gap (self, memory->node, N_ ("accesses through generic pointers are not traced"));
      return cls_emitter_format (self, "(__cls_assume_set (__cls, %s), true)", memory->origin.text);
    }

  if (memory->space != CLS_SPACE_PRIVATE)
    self->largest_value = MAX (self->largest_value, type->size + (type->lanes == 3 ? lane_size : 0));
  site.is_relaxed = !use.written && memory->space != CLS_SPACE_PRIVATE && self->traced->has_atomics
                    && expects_atomics (self, memory);
  site.is_matched = !use.written && cls_value_is_matched (memory->node);
  shape |= site.is_relaxed ? CLS_SHAPE_RELAXED : 0;
  number = cls_emitter_add_site (self, memory->node, site);
  both = cls_emitter_format (self, "%u, %#xu", number, shape);
  if (site_and_shape != NULL)
    *site_and_shape = both;
  return cls_emitter_format (self, "__CLS_%s (%s, %s, %zu, %s, %s)", choose_hook (memory->space, flags),
                             memory->address, memory->origin.text, type->size, both,
                             write_counters (self, cls_program_get_site (self->program, number)));
}

static const char *
declare_zero (ClsEmitter *self, const ClsValueType *type, const char *name)
{
  gboolean is_scalar = type->is_numeric || type->kind == CLS_VALUE_POINTER || type->kind == CLS_VALUE_EVENT;

  return cls_emitter_format (self, "%s %s = %s;", type->spelling, name, is_scalar ? "0" : "{}");
}

const char *
cls_emitter_load (ClsEmitter *self, const ClsLvalue *memory, const char *name)
{
  return cls_emitter_format (self, "%s if (%s) %s = *%s; __CLS_LOADED (%s, %zu)",
                             declare_zero (self, &memory->type, name),
                             cls_emitter_hook (self, memory, CLS_SHAPE_READS, NULL), name, memory->address,
                             name, get_lane_size (memory));
}

const char *
cls_emitter_store (ClsEmitter *self, const ClsLvalue *memory, const char *name)
{
  gboolean is_staged = memory->space != CLS_SPACE_PRIVATE && memory->space != CLS_SPACE_GENERIC;
  const char *staging =
      is_staged ? cls_emitter_format (self, "__CLS_STAGE (%s, %s) ", memory->type.spelling, name) : "";

  return cls_emitter_format (self, "%sif (%s) (*%s)%s = %s%s;", staging,
                             cls_emitter_hook (self, memory, CLS_SHAPE_WRITES, NULL), memory->address,
                             memory->swizzle, name, memory->swizzle);
}

const char *
cls_emit_read (ClsEmitter *self, const ClsNode *node)
{
  ClsLvalue memory = locate (self, node, node);
  const char *pinning = cls_emitter_pin (self, &memory), *value = cls_emitter_name (self, "value");

  return cls_emitter_format (self, "({ %s %s %s%s; })", pinning, cls_emitter_load (self, &memory, value),
                             value, memory.swizzle);
}

/* The right side goes first, as the compilers have it. */
static const char *
emit_assignment (ClsEmitter *self, const ClsNode *target, const ClsNode *source)
{
  const char *right =
      cls_node_is_address (source) ? cls_emit_escaping_pointer (self, source) : cls_emit (self, source);
  ClsLvalue memory = locate (self, target, target);
  const char *pinning = cls_emitter_pin (self, &memory), *value = cls_emitter_name (self, "value");
  const char *setting =
      *memory.swizzle == '\0'
          ? cls_emitter_format (self, "%s %s = (%s);", memory.type.spelling, value, right)
          : cls_emitter_format (self, "%s %s%s = (%s);", declare_zero (self, &memory.type, value), value,
                                memory.swizzle, right);

  return cls_emitter_format (self, "({ %s %s %s %s%s; })", setting, pinning,
                             cls_emitter_store (self, &memory, value), value, memory.swizzle);
}

/* The operator stays in one expression with its right side, so that the compiler contracts `+= a * b`
 * just as it would have. */
static const char *
emit_update (ClsEmitter *self, const ClsNode *node, const ClsNode *target)
{
  ClsLvalue memory = locate (self, target, target);
  const char *pinning = cls_emitter_pin (self, &memory);
  const char *value = cls_emitter_name (self, "value"), *result = cls_emitter_name (self, "result");
  const char *texts[2] = { cls_emitter_format (self, "%s%s", value, memory.swizzle), NULL };
  const char *ahead = "", *loading, *operation;

  /* A helper on the right might change the cell, so it is called before the cell is read. */
  if (node->n_children > 1 && node->children[1]->callee != NULL)
    {
      texts[1] = cls_emitter_name (self, "operand");
      ahead = cls_emitter_format (self, "%s %s = (%s); ",
                                  cls_emitter_spell (self, node->children[1]->converted_type), texts[1],
                                  cls_emit (self, node->children[1]));
    }
  memory.is_update = TRUE;
  loading = cls_emitter_load (self, &memory, value);
  operation = cls_emitter_splice (self, node, texts);
  return cls_emitter_format (self, "({ %s%s %s %s %s = (%s); %s %s; })", ahead, pinning, loading,
                             cls_emitter_spell (self, node->type), result, operation,
                             cls_emitter_store (self, &memory, value), result);
}

const char *
cls_emit_write (ClsEmitter *self, const ClsNode *node)
{
  const ClsNode *target = node->children[0];

  return cls_node_is_assignment (node) ? emit_assignment (self, target, node->children[1])
                                       : emit_update (self, node, target);
}
