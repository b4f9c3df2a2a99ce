/* The kernel asks for an id in a dimension that the launch lacks, or the other way round. */
#include "cls-arithmetic.h"
#include "cls-resize.h"
#include "cls-rules.h"

#include <math.h>

static void
explain_lacking (ClsCandidate *candidate, guint lacking)
{
  const guint dimensions = candidate->subject->launch->global.dimensions;
  const ClsNode *call = cls_subject_find_id_call (candidate->subject, lacking);
  const char *has = dimensions == 1 ? N_ ("has one dimension") : N_ ("has two dimensions");

  candidate->line = call != NULL ? call->range.line : 0;
  cls_candidate_set_reason (
      candidate, N_ ("The kernel asks for %s(%u), but the launch %p, so it is always 0."),
      call != NULL ? call->name : "get_global_id", lacking,
      cls_message_new_static (lacking < dimensions ? N_ ("has a size of 1 there") : has));
}

/* Tries @global with each group that could take the place of the subject's. */
static void
propose_launch (ClsInquiry *inquiry, const ClsSubject *subject, guint lacking, ClsRange global)
{
  const gsize *required = subject->result->kernel->required_size;
  const ClsRange *local = &subject->launch->local;
  const gsize total = cls_range_get_total (local), side = llround (sqrt (total));
  ClsRange groups[3];
  guint count = 0;

  if (required[0] != 0)
    groups[count++] = (ClsRange){ global.dimensions, { required[0], required[1], required[2] } };
  else if (local->dimensions == 0)
    groups[count++] = *local;
  else
    {
      if (side * side == total)
        groups[count++] = (ClsRange){ global.dimensions, { side, side, 1 } };
      groups[count++] = cls_range_reshape (*local, global.dimensions, 1);
      groups[count++] = (ClsRange){ global.dimensions, { local->size[0], local->size[0], 1 } };
    }
  for (guint i = 0; i < count && global.size[0] > 1; i++)
    explain_lacking (cls_propose_resize (inquiry, subject, &cls_rule_launch_dimensions, global, groups[i]),
                     lacking);
}

/* Tries launches for data of @width by @height, of which each work-item takes @cells. */
static void
propose_for_sides (ClsInquiry *inquiry, const ClsSubject *subject, guint lacking, gsize width, gsize height,
                   gsize cells)
{
  const ClsRange *old = &subject->launch->global;
  const gsize across = cls_divide_up (width, cells);
  ClsRange extended = cls_range_reshape (*old, MAX (old->dimensions, lacking + 1), 1);

  if (lacking == 1 && old->dimensions < 3)
    propose_launch (inquiry, subject, lacking, (ClsRange){ 2, { across, height } });

  /* This has the same work-items in all, for a kernel in which each takes a block of cells. */
  if (lacking == 1 && old->dimensions == 1 && old->size[0] % across == 0)
    propose_launch (inquiry, subject, lacking, (ClsRange){ 2, { across, old->size[0] / across } });
  extended.size[lacking] = cls_divide_up (height, cells);
  propose_launch (inquiry, subject, lacking, extended);
}

static void
propose_lacking_dimension (ClsInquiry *inquiry, const ClsSubject *subject, guint lacking)
{
  g_autoptr (GPtrArray) shapes = cls_subject_dup_shapes (subject);
  ClsCandidate *candidate;

  for (gsize cells = 1; cells <= CLS_MAX_CELLS_PER_ITEM; cells *= 2)
    CLS_FOR_EACH (ClsLayout, shape, shapes)
      {
        propose_for_sides (inquiry, subject, lacking, shape->columns, shape->rows, cells);
        propose_for_sides (inquiry, subject, lacking, shape->rows, shape->columns, cells);
      }

  /* A kernel may flatten its ids, so as to suit any launch. Then it asks for the launch's size too. */
  if (lacking < subject->launch->global.dimensions || (subject->result->kernel->dimensions_used & 1) == 0
      || !cls_inquiry_has (inquiry, CLS_ON (UNWRITTEN_OUTPUT) | CLS_ON (OUT_OF_BOUNDS))
      || cls_subject_uses (subject, CLS_CALLS (GLOBAL_SIZE) | CLS_CALLS (NUM_GROUPS))
      || cls_subject_uses_function (subject, "get_work_dim"))
    return;
  candidate = cls_inquiry_suspect (inquiry, subject, &cls_rule_launch_dimensions, CLS_RANK_LAST, NULL);
  explain_lacking (candidate, lacking);
  cls_candidate_set_fix (candidate, N_ ("Launch it in %u dimensions."), lacking + 1);
}

static void
propose_ignored_dimension (ClsInquiry *inquiry, const ClsSubject *subject, guint ignored)
{
  const ClsRule *rule = &cls_rule_launch_dimensions;
  const ClsLaunch *launch = subject->launch;
  const guint first = inquiry->candidates->len;
  ClsRange flat = cls_range_reshape (launch->global, ignored, 1),
           flat_group = cls_range_reshape (launch->local, ignored, 1);
  ClsRange dropped = flat, dropped_group = flat_group;

  for (guint d = ignored; d < launch->global.dimensions; d++)
    {
      flat.size[ignored - 1] *= launch->global.size[d];
      flat_group.size[ignored - 1] *= cls_range_get (&launch->local, d);
    }
  cls_propose_resize (inquiry, subject, rule, flat, flat_group);
  cls_propose_resize (inquiry, subject, rule, flat, dropped_group);
  cls_propose_resize (inquiry, subject, rule, dropped, dropped_group);
  dropped.size[ignored - 1] = launch->global.size[ignored];
  cls_propose_resize (inquiry, subject, rule, dropped, dropped_group);

  /* A group id that can only be 0 shows that the launch is as meant, and that the id is of the wrong
   * dimension. */
  if (cls_subject_uses (subject, CLS_CALLS (GROUP_ID)) && launch->local.dimensions > 0
      && launch->global.size[0] == launch->local.size[0] && launch->local.size[ignored] == 1)
    cls_inquiry_demote (inquiry, first, CLS_RANK_BROAD);
  cls_candidate_set_fix (cls_inquiry_suspect (inquiry, subject, rule, CLS_RANK_LAST, NULL),
                         N_ ("Leave that dimension out of the launch, or use it in the kernel."));

  for (guint i = first; i < inquiry->candidates->len; i++)
    cls_candidate_set_reason (inquiry->candidates->pdata[i],
                              N_ ("The launch has %zu work-items in dimension %u, but the kernel never asks "
                                  "for an id there, so they all do the same work."),
                              launch->global.size[ignored], ignored);
}

static void
propose (ClsInquiry *inquiry, const ClsSubject *subject)
{
  for (guint d = 1; subject->result->kernel != NULL && d < 3; d++)
    {
      const gboolean is_asked_for = (subject->result->kernel->dimensions_used & 1u << d) != 0;

      if (is_asked_for == (cls_range_get (&subject->launch->global, d) > 1))
        continue;
      if (is_asked_for)
        propose_lacking_dimension (inquiry, subject, d);
      else
        propose_ignored_dimension (inquiry, subject, d);
      return;
    }
}

const ClsRule cls_rule_launch_dimensions = {
  .cause = { "launch-dimensions", N_ ("Wrong Launch Dimensions") },
  .symptoms = CLS_ON (INVALID_LAUNCH) | CLS_ON_BAD_RUN,
  .propose = propose,
};
