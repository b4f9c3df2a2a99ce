/* group-size: groups that the device refuses, and groups other than the kernel was written for. */
#include "cls-families.h"

#define MAX_GROUP_CHOICES 6

static gboolean
is_power_of_two (gsize value)
{
  return (value & (value - 1)) == 0;
}

static gsize
count_groups (const ClsLaunch *launch)
{
  return cls_range_get_total (&launch->global) / MAX (1, cls_range_get_total (&launch->local));
}

/* A buffer with a cell for each group follows their number, as do the arguments that count its cells. */
static void
resize_partials (ClsCandidate *candidate)
{
  const ClsSubject *subject = candidate->subject;
  gsize before = count_groups (subject->launch), after = count_groups (cls_candidate_edit_launch (candidate));

  for (guint i = 0;
       i < subject->launch->arguments->len && before != after && subject->launch->local.dimensions > 0; i++)
    {
      const ClsBuffer *buffer = cls_subject_get_buffer (subject, i);
      guint index = cls_subject_get_argument (subject, i)->buffer;

      for (guint e = 0; buffer != NULL && e < candidate->kase->expectations->len; e++)
        if (cls_case_get_expectation (candidate->kase, e)->buffer == index && buffer->data != CLS_DATA_MATRIX
            && cls_case_get_expectation (candidate->kase, e)->kind == CLS_EXPECT_PARTIAL_SUMS)
          cls_candidate_edit_buffer (candidate, index)->layout = cls_layout_dense (1, after);
    }
}

static ClsCandidate *
propose_groups (ClsInquiry *inquiry, const ClsSubject *subject, ClsRank rank, ClsRange global, ClsRange local)
{
  ClsCandidate *candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_GROUP_SIZE, rank);
  g_autofree char *before = cls_launch_describe_sizes (subject->launch);
  g_autofree char *after = NULL;

  cls_candidate_resize_launch (candidate, global, local);
  resize_partials (candidate);
  after = cls_launch_describe_sizes (cls_candidate_edit_launch (candidate));
  cls_candidate_set_fix (candidate, "Launch %s instead of %s.", after, before);
  return candidate;
}

static ClsRange
fill_range (guint dimensions, gsize side)
{
  return (ClsRange){ dimensions, { side, side, side } };
}

static gboolean
divides_launch (const ClsRange *local, const ClsRange *global)
{
  for (guint d = 0; d < global->dimensions; d++)
    if (cls_range_get (local, d) == 0 || global->size[d] % cls_range_get (local, d) != 0)
      return FALSE;
  return TRUE;
}

/* The tile's size is usually a macro with the group's side for its value. */
static void
redefine_tile (ClsCandidate *candidate, gsize side)
{
  const ClsSubject *subject = candidate->subject;
  g_autofree char *body = g_strdup_printf ("%zu", side);

  for (guint i = 0; i < subject->sizes->len; i++)
    {
      const ClsSize *size = &g_array_index (subject->sizes, ClsSize, i);
      const ClsMacro *macro =
          size->variable == NULL ? cls_outline_find_macro (subject->outline, size->text) : NULL;

      if (macro != NULL && size->value == (gint64) subject->launch->local.size[0]
          && macro->body.first == macro->body.last)
        {
          cls_candidate_define (candidate, macro, body);
          cls_candidate_set_fix (candidate, "%s Make %s %zu to match.", candidate->fix, size->text, side);
          return;
        }
    }
  candidate->is_void = TRUE;
}

static void
propose_smaller_groups (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsLaunch *launch = subject->launch;
  gsize limit = subject->run->device->max_group_size;
  guint found = 0;

  for (gsize side = MIN (launch->local.size[0], limit); side > 1 && found < MAX_GROUP_CHOICES; side--)
    {
      ClsRange local = fill_range (launch->global.dimensions, side);

      if (cls_range_get_total (&local) > limit || !divides_launch (&local, &launch->global))
        continue;
      if (found++ < 2)
        redefine_tile (propose_groups (inquiry, subject, CLS_RANK_TRACED, launch->global, local), side);
      propose_groups (inquiry, subject, CLS_RANK_HOST, launch->global, local);
    }
}

static char *
dup_refusal (const ClsSubject *subject, const ClsRange *required)
{
  const ClsLaunch *launch = subject->launch;
  g_autofree char *global = cls_range_to_string (&launch->global),
                  *local = cls_range_to_string (&launch->local);
  g_autofree char *wanted = cls_range_to_string (required);

  for (guint d = 0; required->size[0] != 0 && d < 3; d++)
    if (cls_range_get (&launch->local, d) != required->size[d])
      return g_strdup_printf ("The kernel is written for groups of %s, which the launch does not have.",
                              wanted);
  if (!divides_launch (&launch->local, &launch->global))
    return g_strdup_printf ("Groups of %s do not divide a launch of %s, and every group must be whole.",
                            local, global);
  for (guint d = 0; d < launch->local.dimensions; d++)
    if (MAX (launch->local.size[d], cls_range_get_total (&launch->local))
        > MIN (subject->run->device->max_item_sizes[d], subject->run->device->max_group_size))
      return g_strdup_printf ("Groups of %s are larger than the device allows.", local);
  return NULL;
}

void
cls_propose_valid_groups (ClsInquiry *inquiry, const ClsSubject *subject)
{
  static const gsize none[3];
  const ClsFinding *finding = cls_inquiry_find (inquiry, subject, CLS_KIND_INVALID_LAUNCH, NULL);
  const gsize *sizes = subject->result->kernel != NULL ? subject->result->kernel->required_size : none;
  const ClsLaunch *launch = subject->launch;
  const ClsRange required = { launch->global.dimensions, { sizes[0], sizes[1], sizes[2] } };
  g_autofree char *reason = finding != NULL ? dup_refusal (subject, &required) : NULL;
  guint first = inquiry->candidates->len;

  if (reason == NULL)
    return;
  propose_groups (inquiry, subject, CLS_RANK_HOST, launch->global, sizes[0] != 0 ? required : launch->local);
  if (launch->local.dimensions > 0)
    {
      if (!cls_subject_uses (subject, "get_local_id get_group_id get_local_size get_num_groups barrier"))
        propose_groups (inquiry, subject, CLS_RANK_HOST, launch->global, (ClsRange){ 0 });
      propose_smaller_groups (inquiry, subject);
    }

  for (guint i = first; i < inquiry->candidates->len; i++)
    {
      ClsCandidate *candidate = inquiry->candidates->pdata[i];

      candidate->support = CLS_SUPPORT_CERTAIN;
      candidate->finding = finding;
      cls_candidate_set_reason (candidate, "%s", reason);
    }
}

/* The line of a loop that halves or doubles its counter around a barrier, or 0. */
static int
find_tree (const ClsSubject *subject, gboolean halving_only)
{
  const ClsOutline *outline = subject->outline;

  for (guint i = 0; i < outline->statements->len; i++)
    {
      const ClsStatement *loop = outline->statements->pdata[i];

      if (loop->kind != CLS_STATEMENT_LOOP || !cls_subject_runs (subject, loop->span.first)
          || !cls_span_reaches (outline, loop->span, "barrier"))
        continue;
      for (int t = loop->span.first; t < loop->span.last; t++)
        if ((cls_token_is (outline, t, ">>= /=") || (!halving_only && cls_token_is (outline, t, "<<= *="))
             || (cls_token_is (outline, t, ">> /") && cls_token_is (outline, t - 2, "=")))
            && cls_token_is (outline, t + 1, "1 2 1u 2u"))
          return cls_token (outline, loop->span.first)->line;
    }
  return 0;
}

static gboolean
overruns_local_argument (const ClsInquiry *inquiry, const ClsSubject *subject)
{
  for (const ClsFinding *finding = NULL;
       (finding = cls_inquiry_find (inquiry, subject, CLS_KIND_OUT_OF_BOUNDS, finding)) != NULL;)
    if (finding->buffer < 0 && finding->object >= 0
        && cls_program_get_object (subject->result->program, finding->object)->parameter >= 0)
      return TRUE;
  return FALSE;
}

/* Tries @local with the same work-items in all, and with the same number of groups. */
static void
propose_assumed (ClsInquiry *inquiry, const ClsSubject *subject, ClsRange local, int line, const char *reason)
{
  const ClsLaunch *launch = subject->launch;
  ClsRange globals[] = { launch->global, launch->global };
  gboolean differs = FALSE;

  for (guint d = 0; d < local.dimensions; d++)
    {
      globals[1].size[d] = launch->global.size[d] / cls_subject_get_group_size (subject, d) * local.size[d];
      differs |= local.size[d] != cls_subject_get_group_size (subject, d);
    }
  if (!differs || cls_range_get_total (&local) < 2
      || cls_range_get_total (&local) > subject->run->device->max_group_size)
    return;

  /* Local arguments grow with the group, and that alone would mend one that is too small. */
  if (cls_range_get_total (&local) > cls_range_get_total (&launch->local)
      && overruns_local_argument (inquiry, subject))
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (globals); i++)
    {
      /* Other groups can also hide a wrong id, so without a loop to point to, the slips go first. */
      ClsCandidate *candidate =
          propose_groups (inquiry, subject, line != 0 ? CLS_RANK_TRACED : CLS_RANK_SLIP, globals[i], local);

      candidate->line = line;
      cls_candidate_set_reason (candidate, "%s", reason);
    }
}

/* A number in the source that may stand for the group's side. */
static void
propose_side (ClsInquiry *inquiry, const ClsSubject *subject, gsize side, const char *name)
{
  guint dimensions = subject->launch->global.dimensions;
  const ClsRange actual = { dimensions,
                            { cls_subject_get_group_size (subject, 0),
                              cls_subject_get_group_size (subject, 1),
                              cls_subject_get_group_size (subject, 2) } };
  g_autofree char *size = cls_range_to_string (&actual);
  g_autofree char *reason =
      g_strdup_printf ("The kernel is written for a group size of %s, but %s %s.", name,
                       subject->launch->local.dimensions > 0 ? "the launch has groups of"
                                                             : "the driver was left to choose, and took",
                       size);

  propose_assumed (inquiry, subject, fill_range (dimensions, side), 0, reason);
  for (guint d = 0; dimensions > 1 && d < dimensions; d++)
    {
      ClsRange local = actual;

      local.size[d] = side;
      propose_assumed (inquiry, subject, local, 0, reason);
    }
}

static void
propose_power_of_two (ClsInquiry *inquiry, const ClsSubject *subject)
{
  int line = find_tree (subject, FALSE);

  for (guint d = 0; line != 0 && d < subject->launch->global.dimensions; d++)
    {
      gsize size = cls_subject_get_group_size (subject, d), above = (gsize) 1 << g_bit_storage (size);
      ClsRange local =
          subject->launch->local.dimensions > 0 ? subject->launch->local : subject->result->local;
      g_autofree char *reason = g_strdup_printf (
          "The loop on line %d pairs up the group's cells, which takes a power of two, but a group has %zu.",
          line, size);
      ClsCandidate *candidate;

      if (is_power_of_two (size))
        continue;
      for (local.size[d] = above; local.size[d] >= 2 && local.size[d] >= above / 16; local.size[d] /= 2)
        propose_assumed (inquiry, subject, local, line, reason);
      if (find_tree (subject, TRUE) == 0 || cls_inquiry_has (inquiry, CLS_KIND_RACE))
        continue;
      candidate = cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_GROUP_SIZE, CLS_RANK_LAST, NULL);
      candidate->line = line;
      cls_candidate_set_reason (candidate, "%s", reason);
      cls_candidate_set_fix (candidate, "Launch groups of %zu or %zu, or fold in the odd cell at each step.",
                             above / 2, above);
    }
}

void
cls_propose_assumed_groups (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;
  gint64 side;

  if (!cls_subject_uses (subject, "get_local_id get_group_id"))
    return;

  /* Other groups would mend a divergent barrier, or a race between groups, only by hiding it. */
  if (cls_inquiry_has (inquiry, CLS_KIND_BARRIER_DIVERGENCE))
    return;
  for (const ClsFinding *race = NULL; (race = cls_inquiry_find (inquiry, NULL, CLS_KIND_RACE, race)) != NULL;)
    if (race->offence != NULL && race->offence->across_groups
        && cls_program_get_site (inquiry->report->run->launches[race->launch].program, race->offence->site)
                   ->kind
               != CLS_SITE_WRITE)
      return;

  propose_power_of_two (inquiry, subject);
  for (guint i = 0; i < subject->sizes->len; i++)
    {
      const ClsSize *size = &g_array_index (subject->sizes, ClsSize, i);
      g_autofree char *name = g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", size->text, size->value);

      if (size->variable == NULL || size->variable->parameter < 0)
        propose_side (inquiry, subject, size->value, name);
    }
  for (int i = 1; i < outline->n_code; i++)
    if (cls_token (outline, i)->kind == CLS_TOKEN_NUMBER && cls_subject_runs (subject, i)
        && cls_subject_evaluate (subject, (ClsSpan){ i, i }, &side) && side > 2)
      propose_side (inquiry, subject, side, cls_token (outline, i)->text);

  /* A launch may go on from what each group of another one left. */
  for (guint i = 0; i < MIN (inquiry->kase->launches->len, MAX_GROUP_CHOICES); i++)
    {
      const ClsLaunch *other = cls_case_get_launch (inquiry->kase, i);
      g_autofree char *name =
          g_strdup_printf ("%zu, as launch %s has", cls_range_get (&other->local, 0), other->label);

      if (other != subject->launch && cls_subject_uses (subject, "get_group_id"))
        propose_side (inquiry, subject, cls_range_get (&other->local, 0), name);
    }
}
