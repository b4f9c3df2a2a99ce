#include "cls-rewrite.h"

#include "cls-emitter.h"
#include "cls-kernel-text.h"
#include "cls-uniformity.h"

/* Each work-item carries this list, so its length is bounded. */
#define MAX_KNOWN_OBJECTS 64

static void
add_reachable (ClsSyntaxFunction *function, GPtrArray *reachable)
{
  if (g_ptr_array_find (reachable, function, NULL))
    return;
  g_ptr_array_add (reachable, function);
  for (guint i = 0; i < function->callees->len; i++)
    add_reachable (function->callees->pdata[i], reachable);
}

/* What keeps @function from being masked, or NULL. It needs its helpers with barriers masked too. */
static const ClsNode *
find_mask_obstacle (ClsSyntaxFunction *function)
{
  g_autoptr (GPtrArray) reachable = g_ptr_array_new ();
  const ClsNode *obstacle = NULL;

  add_reachable (function, reachable);
  for (guint i = 0; obstacle == NULL && i < reachable->len; i++)
    if (((ClsSyntaxFunction *) reachable->pdata[i])->body->has_barrier)
      obstacle = cls_mask_find_obstacle (reachable->pdata[i]);
  return obstacle;
}

static void
unmask_if_needed (ClsEmitter *emitter)
{
  for (guint i = 0; i < emitter->syntax->functions->len; i++)
    {
      ClsSyntaxFunction *function = emitter->syntax->functions->pdata[i];
      const ClsNode *obstacle = function->is_masked ? find_mask_obstacle (function) : NULL;

      if (obstacle == NULL)
        continue;
      emitter->function = function;
      function->is_masked = FALSE;
      if (function->may_diverge)
        cls_emitter_add_gap (
            emitter, obstacle,
            "whether whole groups reach the barriers is not checked, since the tracer cannot "
            "follow a barrier past goto, or inside switch, ?:, &&, || or a list of declarations");
    }
}

static void
add_vertices (ClsEmitter *emitter)
{
  emitter->unknown = (ClsOrigin){ "__CLS_UNKNOWN", cls_flow_add_vertex (emitter->flow) };
  for (guint i = 0; i < emitter->syntax->functions->len; i++)
    {
      ClsSyntaxFunction *function = emitter->syntax->functions->pdata[i];

      emitter->has_copies |= function->has_copies;
      function->return_vertex = cls_flow_add_vertex (emitter->flow);
      for (guint p = 0; p < function->parameters->len; p++)
        ((ClsSyntaxVariable *) function->parameters->pdata[p])->argument_vertex =
            cls_flow_add_vertex (emitter->flow);
    }
}

static void
complete_objects (const ClsEmitter *emitter)
{
  cls_flow_solve (emitter->flow);
  for (guint i = 0; i < emitter->program->objects->len; i++)
    {
      ClsObject *object = &g_array_index (emitter->program->objects, ClsObject, i);
      ClsUse use = cls_flow_get_use (emitter->flow, g_array_index (emitter->object_vertices, guint, i));

      object->may_read = use.read;
      object->may_write = use.written;
      object->is_opaque = use.opaque;
      object->grain = use.grain != 0 ? use.grain : sizeof (guint64);
      if (object->space == CLS_SPACE_LOCAL && object->kernel >= 0)
        g_array_index (emitter->program->kernels, ClsKernel, object->kernel).local_bytes += object->size;
    }
}

/* A kernel does what its helpers do. Unless one has an obstacle, they are added to the program's @selection.
 */
static void
complete_kernel (ClsProgram *program, ClsSyntaxFunction *function, GString *selection)
{
  g_autoptr (GString) own = g_string_new (NULL);
  ClsKernel *kernel = (ClsKernel *) cls_program_find_kernel (program, function->name);
  g_autoptr (GPtrArray) reachable = g_ptr_array_new ();

  add_reachable (function, reachable);
  for (guint i = 0; i < reachable->len; i++)
    {
      const ClsSyntaxFunction *helper = reachable->pdata[i];

      kernel->has_atomics |= helper->has_atomics;
      kernel->has_exchange |= helper->has_exchange;
      kernel->is_masked |= helper->is_masked;
      kernel->asks_launch_size |= helper->asks_launch_size;
      kernel->dimensions_used |= helper->dimensions_used;
      g_array_append_vals (kernel->gaps, helper->gaps->data, helper->gaps->len);
      g_string_append_printf (own, "#define __cls_wants_%s\n", helper->name);
      if (kernel->obstacle.reason == NULL)
        kernel->obstacle = helper->obstacle;
    }
  kernel->selection = cls_program_keep (program, own->str);
  if (kernel->obstacle.reason == NULL)
    g_string_append (selection, own->str);
}

static char *
add_runtime (const ClsEmitter *emitter, const ClsDialect *dialect, const char *body)
{
  static const char *const parts[] = { "trace/cls-state.h", "trace/context.cl", "trace/private.cl",
                                       "trace/race.cl",     "trace/access.cl",  "trace/barrier.cl",
                                       "trace/copy.cl" };
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, "#define CLS_RACES %d\n", dialect->has_wide_atomics);
  g_string_append_printf (text, "#define CLS_SERIAL_GROUP %d\n", dialect->has_serial_groups);
  g_string_append_printf (text, "#define CLS_COPIES %d\n", emitter->has_copies);
  g_string_append_printf (text, "#define CLS_FLAGS %u\n", emitter->n_shared_flags);
  g_string_append_printf (text, "#define CLS_VALUE_WORDS %zu\n", MAX ((emitter->largest_value + 7) / 8, 1));
  g_string_append_printf (
      text, "#define CLS_KNOWN %u\n",
      emitter->looks_up_objects ? MIN (emitter->program->objects->len + 1, MAX_KNOWN_OBJECTS) : 0);
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    g_string_append (text, cls_kernel_text_get (parts[i]));
  g_string_append (text, body);
  return g_string_free (text, FALSE);
}

/* Each function stands under a macro of its own, so that one which fails can be left out of a build. */
static void
emit_functions (ClsEmitter *emitter, GString *body)
{
  const ClsSyntax *syntax = emitter->syntax;
  const ClsNode *tangled = NULL;
  guint done = 0;

  for (guint i = 0; i < syntax->declarations->len; i++)
    {
      ClsNode *node = syntax->declarations->pdata[i];

      if (node->start < done)
        tangled = node;
      g_string_append_len (body, syntax->text + done, MAX (node->start, done) - done);
      g_string_append_printf (body, "\n#ifdef __cls_wants_%s", node->callee->name);
      cls_emit_function (emitter, node, body);
      g_string_append (body, "\n#endif\n");
      done = node->end;
    }
  g_string_append (body, syntax->text + done);

  for (guint i = 0; tangled != NULL && i < syntax->functions->len; i++)
    {
      emitter->function = syntax->functions->pdata[i];
      emitter->statement = tangled;
      cls_emitter_give_up (emitter, "one declaration names several functions");
    }
}

static void
emit_program (ClsProgram *program, const ClsSyntax *syntax, const GArray *lines, const ClsDialect *dialect)
{
  g_autoptr (GString) selection = g_string_new (NULL);
  g_autoptr (GArray) object_vertices = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GString) declarations = g_string_new (NULL);
  g_autoptr (GString) body = g_string_new (NULL);
  g_autoptr (GPtrArray) counters = g_ptr_array_new ();
  g_autoptr (GPtrArray) scraps = g_ptr_array_new_with_free_func (g_free);
  ClsEmitter emitter = {
    .program = program,
    .syntax = syntax,
    .lines = lines,
    .flow = cls_flow_new (),
    .object_vertices = object_vertices,
    .declarations = declarations,
    .counters = counters,
    .scraps = scraps,
  };

  add_vertices (&emitter);
  unmask_if_needed (&emitter);
  emit_functions (&emitter, body);
  complete_objects (&emitter);
  for (guint i = 0; i < syntax->functions->len; i++)
    if (((ClsSyntaxFunction *) syntax->functions->pdata[i])->is_kernel)
      complete_kernel (program, syntax->functions->pdata[i], selection);

  program->selection = cls_program_keep (program, selection->str);
  program->traced = add_runtime (&emitter, dialect, body->str);
  cls_flow_free (emitter.flow);
}

ClsProgram *
cls_rewrite (const ClsRewriteInput *input, const ClsDialect *dialect, GCancellable *cancellable,
             GError **error)
{
  g_autoptr (ClsProgram) program = cls_program_new ();
  g_autoptr (ClsOptions) options = cls_options_parse (input->options);
  g_autoptr (GArray) lines = cls_preprocess (program, input, options, dialect, cancellable, error);
  g_autofree char *switches = cls_options_dup_switches (options);
  g_autoptr (ClsSyntax) syntax = NULL;

  if (lines == NULL)
    return NULL;
  program->options = g_strconcat ("-w", switches, NULL);
  program->is_read_as_1_2 = options->standard == NULL && g_str_equal (dialect->standard, "CL1.2");
  for (guint i = 0; i < options->refused->len; i++)
    g_ptr_array_add (program->refused_options,
                     (char *) cls_program_keep (program, options->refused->pdata[i]));
  if (program->errors->len > 0)
    return g_steal_pointer (&program);

  syntax = cls_syntax_new (program, lines, options, dialect, error);
  if (syntax == NULL)
    return NULL;
  if (program->errors->len == 0)
    {
      cls_uniformity_analyze (syntax, dialect->has_serial_groups);
      emit_program (program, syntax, lines, dialect);
    }
  return g_steal_pointer (&program);
}
