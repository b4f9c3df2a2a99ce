/* The launch's sizes: launch-dimensions, swapped-dimensions and launch-too-small. */
#include "cls-arithmetic.h"
#include "cls-families.h"
#include "cls-text.h"

#include <math.h>
#include <string.h>

#define MAX_GROWTH 256 /* of a launch that gets a whole group for each row */

static const gsize cells_per_item[] = { 1, 2, 4, 8, 16 };

static gboolean
ranges_equal (const ClsRange *a, const ClsRange *b)
{
  return a->dimensions == b->dimensions && memcmp (a->size, b->size, a->dimensions * sizeof *a->size) == 0;
}

/* @range with @dimensions, the new ones of size @filler. */
static ClsRange
reshape (ClsRange range, guint dimensions, gsize filler)
{
  for (guint d = range.dimensions; d < dimensions; d++)
    range.size[d] = filler;
  if (range.dimensions > 0)
    range.dimensions = dimensions;
  return range;
}

void
cls_candidate_resize_launch (ClsCandidate *self, ClsRange global, ClsRange local)
{
  const ClsLaunch *old = self->subject->launch;
  const ClsCase *kase = cls_candidate_edit_case (self);
  gsize old_group = cls_range_get_total (&old->local), new_group = cls_range_get_total (&local);

  for (guint d = 0; d < global.dimensions; d++)
    global.size[d] = cls_round_up (global.size[d], MAX (1, cls_range_get (&local, d)));
  for (guint i = 0; i < kase->launches->len; i++)
    {
      ClsLaunch *launch = cls_case_get_launch (kase, i);

      if (!g_str_equal (launch->kernel, old->kernel) || !ranges_equal (&launch->global, &old->global)
          || !ranges_equal (&launch->local, &old->local))
        continue;
      launch->global = global;
      launch->local = local;
      launch->offset = reshape (launch->offset, global.dimensions, 0);
      for (guint j = 0; j < launch->arguments->len && old->local.dimensions > 0 && local.dimensions > 0; j++)
        {
          ClsArgument *argument = &g_array_index (launch->arguments, ClsArgument, j);

          if (argument->kind == CLS_ARGUMENT_LOCAL && new_group > old_group
              && argument->size % MAX (1, old_group) == 0)
            argument->size = argument->size / MAX (1, old_group) * new_group;
        }
    }
}

char *
cls_launch_describe_sizes (const ClsLaunch *launch)
{
  g_autofree char *global = cls_range_to_string (&launch->global);
  g_autofree char *local = launch->local.dimensions > 0 ? cls_range_to_string (&launch->local) : NULL;

  return local != NULL ? g_strdup_printf ("%s in groups of %s", global, local) : g_steal_pointer (&global);
}

static ClsCandidate *
propose_sizes (ClsInquiry *inquiry, const ClsSubject *subject, ClsCause cause, ClsRange global,
               ClsRange local)
{
  ClsCandidate *candidate = cls_inquiry_propose (inquiry, subject, cause, CLS_RANK_HOST);
  g_autofree char *before = cls_launch_describe_sizes (subject->launch);
  g_autofree char *after = NULL;

  cls_candidate_resize_launch (candidate, global, local);
  after = cls_launch_describe_sizes (cls_candidate_edit_launch (candidate));
  cls_candidate_set_fix (candidate, "Launch %s instead of %s.", after, before);
  return candidate;
}

/* The shapes of the subject's buffers, those that it may write first. */
static GArray *
dup_shapes (const ClsSubject *subject)
{
  GArray *shapes = g_array_new (FALSE, FALSE, sizeof (ClsLayout));
  const GArray *parameters = subject->result->kernel->parameters;

  for (guint i = 0; i < parameters->len; i++)
    {
      const ClsBuffer *buffer = cls_subject_get_buffer (subject, i);
      int object = g_array_index (parameters, ClsParameter, i).object;

      if (buffer != NULL && object >= 0)
        g_array_insert_val (
            shapes, cls_program_get_object (subject->result->program, object)->may_write ? 0 : shapes->len,
            buffer->layout);
    }
  return shapes;
}

/* Groups that a launch of @dimensions could have in place of the subject's. */
static guint
list_groups (const ClsSubject *subject, guint dimensions, ClsRange groups[3])
{
  const gsize *required = subject->result->kernel->required_size;
  const ClsRange *local = &subject->launch->local;
  gsize total = cls_range_get_total (local), side = llround (sqrt (total));
  guint count = 0;

  if (required[0] != 0)
    groups[count++] = (ClsRange){ dimensions, { required[0], required[1], required[2] } };
  else if (local->dimensions == 0)
    groups[count++] = *local;
  else
    {
      if (side * side == total)
        groups[count++] = (ClsRange){ dimensions, { side, side, 1 } };
      groups[count++] = reshape (*local, dimensions, 1);
      groups[count++] = (ClsRange){ dimensions, { local->size[0], local->size[0], 1 } };
    }
  return count;
}

static int
find_call_line (const ClsSubject *subject, guint dimension, const char **call)
{
  gint64 asked;

  for (int i = 1; i < (int) subject->outline->tokens->len; i++)
    if (cls_token_is (subject->outline, i, CLS_ID_CALLS) && cls_subject_runs (subject, i)
        && cls_subject_evaluate (subject, cls_span_inside (subject->outline, i + 1), &asked)
        && asked == dimension)
      {
        *call = cls_token (subject->outline, i)->text;
        return cls_token (subject->outline, i)->line;
      }
  *call = "get_global_id";
  return 0;
}

static void
explain_lacking (ClsCandidate *candidate, guint lacking)
{
  guint dimensions = candidate->subject->launch->global.dimensions;
  const char *call;

  candidate->line = find_call_line (candidate->subject, lacking, &call);
  cls_candidate_set_reason (candidate, "The kernel asks for %s(%u), but the launch %s, so it is always 0.",
                            call, lacking,
                            lacking < dimensions ? "has a size of 1 there"
                            : dimensions == 1    ? "has one dimension"
                                                 : "has two dimensions");
}

static void
propose_matrix_launch (ClsInquiry *inquiry, const ClsSubject *subject, guint lacking, ClsRange global)
{
  ClsRange groups[3];
  guint n_groups = list_groups (subject, global.dimensions, groups);

  for (guint i = 0; i < n_groups && global.size[0] > 1; i++)
    explain_lacking (propose_sizes (inquiry, subject, CLS_CAUSE_LAUNCH_DIMENSIONS, global, groups[i]),
                     lacking);
}

static void
propose_lacking_dimension (ClsInquiry *inquiry, const ClsSubject *subject, guint lacking)
{
  g_autoptr (GArray) shapes = dup_shapes (subject);
  const ClsRange *old = &subject->launch->global;
  ClsCandidate *candidate;

  for (gsize c = 0; c < G_N_ELEMENTS (cells_per_item); c++)
    for (guint i = 0; i < 2 * shapes->len; i++)
      {
        const ClsLayout *shape = &g_array_index (shapes, ClsLayout, i / 2);
        gsize first = i % 2 == 0 ? shape->columns : shape->rows,
              second = i % 2 == 0 ? shape->rows : shape->columns;
        gsize across = cls_divide_up (first, cells_per_item[c]);
        ClsRange kept = reshape (*old, MAX (old->dimensions, lacking + 1), 1);

        if (lacking == 1 && old->dimensions < 3)
          propose_matrix_launch (inquiry, subject, lacking, (ClsRange){ 2, { across, second } });
        /* The same work-items in all, where each takes a block of cells. */
        if (lacking == 1 && old->dimensions == 1 && old->size[0] % across == 0)
          propose_matrix_launch (inquiry, subject, lacking,
                                 (ClsRange){ 2, { across, old->size[0] / across } });
        kept.size[lacking] = cls_divide_up (second, cells_per_item[c]);
        propose_matrix_launch (inquiry, subject, lacking, kept);
      }

  /* A kernel may flatten its ids, so as to suit any launch; then it asks for the launch's size too. */
  if (lacking < old->dimensions || (subject->result->kernel->dimensions_used & 1) == 0
      || !(cls_inquiry_has (inquiry, CLS_KIND_UNWRITTEN_OUTPUT)
           || cls_inquiry_has (inquiry, CLS_KIND_OUT_OF_BOUNDS))
      || cls_subject_uses (subject, "get_global_size get_num_groups get_work_dim"))
    return;
  candidate = cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_LAUNCH_DIMENSIONS, CLS_RANK_LAST, NULL);
  explain_lacking (candidate, lacking);
  cls_candidate_set_fix (candidate, "Launch it in %u dimensions.", lacking + 1);
}

static void
propose_ignored_dimension (ClsInquiry *inquiry, const ClsSubject *subject, guint ignored)
{
  const ClsLaunch *launch = subject->launch;
  g_autoptr (GArray) shapes = dup_shapes (subject);
  guint first = inquiry->candidates->len;
  ClsRange flat = reshape (launch->global, ignored, 1), flat_group = reshape (launch->local, ignored, 1);
  ClsRange dropped = flat, dropped_group = flat_group;

  for (guint d = ignored; d < launch->global.dimensions; d++)
    {
      flat.size[ignored - 1] *= launch->global.size[d];
      flat_group.size[ignored - 1] *= cls_range_get (&launch->local, d);
    }
  propose_sizes (inquiry, subject, CLS_CAUSE_LAUNCH_DIMENSIONS, flat, flat_group);
  propose_sizes (inquiry, subject, CLS_CAUSE_LAUNCH_DIMENSIONS, flat, dropped_group);
  propose_sizes (inquiry, subject, CLS_CAUSE_LAUNCH_DIMENSIONS, dropped, dropped_group);
  dropped.size[ignored - 1] = launch->global.size[ignored];
  propose_sizes (inquiry, subject, CLS_CAUSE_LAUNCH_DIMENSIONS, dropped, dropped_group);

  /* A group's id that can only be 0 shows that the launch is as meant, and the id from the wrong dimension.
   */
  if (cls_subject_uses (subject, "get_group_id") && launch->local.dimensions > 0
      && launch->global.size[0] == launch->local.size[0] && launch->local.size[ignored] == 1)
    cls_inquiry_demote (inquiry, first, CLS_RANK_BROAD);
  cls_candidate_set_fix (
      cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_LAUNCH_DIMENSIONS, CLS_RANK_LAST, NULL),
      "Leave that dimension out of the launch, or use it in the kernel.");

  for (guint i = first; i < inquiry->candidates->len; i++)
    cls_candidate_set_reason (
        inquiry->candidates->pdata[i],
        "The launch has %zu work-items in dimension %u, but the kernel never asks for an id "
        "there, so they all do the same work.",
        launch->global.size[ignored], ignored);
}

void
cls_propose_launch_dimensions (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsKernel *kernel = subject->result->kernel;

  for (guint d = 1; kernel != NULL && d < 3; d++)
    {
      gboolean is_asked = (kernel->dimensions_used & 1u << d) != 0;

      if (is_asked != (cls_range_get (&subject->launch->global, d) > 1))
        {
          (is_asked ? propose_lacking_dimension : propose_ignored_dimension) (inquiry, subject, d);
          return;
        }
    }
}

static ClsRange
exchange (ClsRange range, guint a, guint b)
{
  gsize kept = range.size[a];

  range.size[a] = range.size[b];
  range.size[b] = kept;
  return range;
}

/* The launch with its numbers of groups exchanged, and the groups as they are. */
static ClsRange
exchange_groups (const ClsLaunch *launch, guint a, guint b)
{
  ClsRange global = launch->global;
  gsize side_a = MAX (1, cls_range_get (&launch->local, a)),
        side_b = MAX (1, cls_range_get (&launch->local, b));

  global.size[a] = cls_divide_up (launch->global.size[b], side_b) * side_a;
  global.size[b] = cls_divide_up (launch->global.size[a], side_a) * side_b;
  return global;
}

/* What is exchanged, in the order of the two tables below. */
enum
{
  EXCHANGE_ALL,
  EXCHANGE_LAUNCH,
  EXCHANGE_GROUP_COUNTS,
  EXCHANGE_GROUP,
};

static void
propose_exchange (ClsInquiry *inquiry, const ClsSubject *subject, guint a, guint b)
{
  const ClsLaunch *launch = subject->launch;
  const ClsRange globals[] = { exchange (launch->global, a, b), exchange (launch->global, a, b),
                               exchange_groups (launch, a, b), launch->global };
  const ClsRange locals[] = { exchange (launch->local, a, b), launch->local, launch->local,
                              exchange (launch->local, a, b) };
  const char *call;

  for (gsize i = 0; i < G_N_ELEMENTS (globals); i++)
    if (!ranges_equal (&globals[i], &launch->global) || !ranges_equal (&locals[i], &launch->local))
      {
        ClsCandidate *candidate =
            propose_sizes (inquiry, subject, CLS_CAUSE_SWAPPED_DIMENSIONS, globals[i], locals[i]);
        const ClsRange *global = &cls_candidate_edit_launch (candidate)->global;

        /* Rounding up alone can mend a launch, and then the exchange would get the credit. */
        candidate->is_void =
            !ranges_equal (global, &globals[i])
            && (subject->result->status == CLS_LAUNCH_INVALID
                || (global->size[a] >= launch->global.size[a] && global->size[b] >= launch->global.size[b]));
        /* With one dimension unused, this would only move all the groups into the other. */
        candidate->is_void |= i == EXCHANGE_GROUP_COUNTS && subject->result->kernel != NULL
                              && (subject->result->kernel->dimensions_used & 1u << b) == 0;

        /* Other groups also hide an id from the wrong dimension, or a tile of another size. */
        if (i == EXCHANGE_GROUP && subject->result->status != CLS_LAUNCH_INVALID)
          candidate->rank = CLS_RANK_BROAD;
        candidate->line = find_call_line (subject, a, &call);
        cls_candidate_set_reason (candidate,
                                  "The %s sizes in dimensions %u and %u are the wrong way round for "
                                  "how the kernel uses its ids.",
                                  i != EXCHANGE_GROUP ? "launch's" : "group's", a, b);
      }
}

void
cls_propose_swapped_launch (ClsInquiry *inquiry, const ClsSubject *subject)
{
  /* Sizes the wrong way round miss or overrun the data. They end a race only by regrouping its work-items. */
  if (cls_inquiry_has (inquiry, CLS_KIND_RACE) && !cls_inquiry_has (inquiry, CLS_KIND_OUT_OF_BOUNDS)
      && !cls_inquiry_has (inquiry, CLS_KIND_UNWRITTEN_OUTPUT)
      && !cls_inquiry_has (inquiry, CLS_KIND_PADDING_ACCESS)
      && cls_inquiry_get_coverage (inquiry)->unread == 0)
    return;
  for (guint a = 0; a < subject->launch->global.dimensions; a++)
    for (guint b = a + 1; b < subject->launch->global.dimensions; b++)
      propose_exchange (inquiry, subject, a, b);
}

/* The launch that would carry each id to the edge of the data that it walks. */
static ClsRange
measure_needed (ClsInquiry *inquiry, const ClsSubject *subject, gboolean rounds_up)
{
  const GPtrArray *formulas = cls_inquiry_get_formulas (inquiry, subject);
  ClsRange needed = subject->launch->global;

  for (guint i = 0; i < formulas->len; i++)
    {
      const ClsFormula *formula = formulas->pdata[i];

      for (guint t = 0; formula->buffer >= 0 && t < formula->terms->len; t++)
        {
          const ClsTerm *term = &g_array_index (formula->terms, ClsTerm, t);
          const ClsAxis *axis = cls_formula_find_axis (formula, t);
          gsize more, step;

          if (axis == NULL || axis->max + 1 >= axis->extent || term->coefficient <= 0
              || (term->kind != CLS_VARIABLE_GLOBAL_ID && term->kind != CLS_VARIABLE_GROUP_ID))
            continue;
          step = term->coefficient / axis->step;
          more = (axis->extent - axis->max - 1 + (rounds_up ? step - 1 : 0)) / step;
          more *= term->kind == CLS_VARIABLE_GROUP_ID ? cls_subject_get_group_size (subject, term->which) : 1;
          needed.size[term->which] =
              MAX (needed.size[term->which], subject->launch->global.size[term->which] + more);
        }
    }
  return needed;
}

static void
propose_larger (ClsInquiry *inquiry, const ClsSubject *subject, ClsRange global)
{
  const ClsLaunch *launch = subject->launch;
  const ClsRange locals[] = { launch->local, global };
  gboolean is_one_group = ranges_equal (&launch->global, &launch->local);

  if (cls_range_get_total (&global) <= cls_range_get_total (&launch->global))
    return;
  for (guint i = 0; i < 1u + is_one_group; i++)
    {
      ClsCandidate *candidate =
          propose_sizes (inquiry, subject, CLS_CAUSE_LAUNCH_TOO_SMALL, global, locals[i]);
      gsize total = cls_range_get_total (&launch->global);
      const ClsFinding *unset =
          i > 0 ? cls_inquiry_find (inquiry, subject, CLS_KIND_UNINITIALIZED_READ, NULL) : NULL;

      cls_candidate_set_reason (candidate,
                                "The launch has %zu work-item%s, too few to reach all of the data.", total,
                                cls_plural (total));
      if (unset == NULL || unset->buffer >= 0)
        continue;
      candidate->cause = CLS_CAUSE_GROUP_SIZE;
      cls_candidate_set_reason (candidate, "A group has %zu work-item%s, too few to fill %s.", total,
                                cls_plural (total), unset->buffer_name);
    }
}

/* A work-item, or a whole group, for each @cells of a side of @shape in dimension @d. */
static void
propose_for_shape (ClsInquiry *inquiry, const ClsSubject *subject, const ClsLayout *shape, gsize cells,
                   guint d)
{
  const ClsLaunch *launch = subject->launch;
  const gsize sides[] = { shape->rows * shape->columns, shape->columns, shape->rows };

  for (guint s = launch->global.dimensions > 1; s < G_N_ELEMENTS (sides); s++)
    {
      ClsRange global = launch->global, by_groups = launch->global;

      global.size[d] = cls_divide_up (sides[s], cells);
      by_groups.size[d] = sides[s] * cls_range_get (&launch->local, d);
      propose_larger (inquiry, subject, global);
      if (cells == 1 && cls_subject_uses (subject, "get_group_id")
          && cls_range_get_total (&by_groups) <= MAX_GROWTH * cls_range_get_total (&launch->global))
        propose_larger (inquiry, subject, by_groups);

      if (global.dimensions == 2 && sides[3 - s] >= global.size[1 - d]
          && global.size[d] >= launch->global.size[d])
        {
          global.size[1 - d] = sides[3 - s];
          propose_larger (inquiry, subject, global);
        }
    }
}

void
cls_propose_larger_launch (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsLaunch *launch = subject->launch;
  g_autoptr (GArray) shapes = subject->result->kernel != NULL ? dup_shapes (subject) : NULL;
  ClsRange times_group = launch->global, plus_group = launch->global;
  guint first = inquiry->candidates->len;
  g_autoptr (ClsCounts) counts = NULL;
  ClsCoverage coverage;

  /* Too few work-items overrun nothing, though more may share the work out so that none does. */
  if (shapes == NULL || cls_inquiry_has (inquiry, CLS_KIND_OUT_OF_BOUNDS))
    return;
  counts = cls_inquiry_count (inquiry, subject->run, subject->index);
  coverage = cls_coverage_measure (counts, inquiry->kase);
  propose_larger (inquiry, subject, measure_needed (inquiry, subject, FALSE));
  propose_larger (inquiry, subject, measure_needed (inquiry, subject, TRUE));

  /* The number of groups given for the size, and a division that rounded down. */
  for (guint d = 0; d < launch->global.dimensions; d++)
    {
      times_group.size[d] *= cls_range_get (&launch->local, d);
      plus_group.size[d] += cls_range_get (&launch->local, d);
    }
  propose_larger (inquiry, subject, times_group);
  for (gsize c = 0; c < G_N_ELEMENTS (cells_per_item); c++)
    for (guint i = 0; i < shapes->len; i++)
      for (guint d = 0; d < launch->global.dimensions; d++)
        propose_for_shape (inquiry, subject, &g_array_index (shapes, ClsLayout, i), cells_per_item[c], d);
  propose_larger (inquiry, subject, plus_group);

  /* Where all the data is reached as it is, more work-items only thin out each one's share, and so may hide
   * an overflow. */
  if (coverage.touched > 0 && coverage.unread + coverage.unwritten == 0)
    cls_inquiry_demote (inquiry, first, CLS_RANK_LAST);
}
