/* cross-group-sync: groups that use what others write, or wait for them, within one launch. */
#include "cls-families.h"

static gboolean
is_atomic (const ClsSubject *subject, int site)
{
  return cls_subject_get_site (subject, site)->kind == CLS_SITE_ATOMIC;
}

/* Whether the same two places race between groups as well. */
static gboolean
also_crosses_groups (const ClsSubject *subject, const ClsOffence *race)
{
  for (guint i = 0; i < subject->result->offences->len; i++)
    {
      const ClsOffence *other = &g_array_index (subject->result->offences, ClsOffence, i);

      if (other->kind == CLS_OFFENCE_RACE && other->across_groups && other->object == race->object
          && MIN ((int) other->site, other->other_site) == MIN ((int) race->site, race->other_site)
          && MAX ((int) other->site, other->other_site) == MAX ((int) race->site, race->other_site))
        return TRUE;
    }
  return FALSE;
}

/* Without a group size of its own, a launch may be cut into groups anywhere. And atomics on a buffer are
 * there for all groups, though the first to meet a plain store may be of its own. */
gboolean
cls_race_crosses_groups (const ClsSubject *subject, const ClsFinding *race)
{
  const ClsLaunch *launch = subject->launch;
  int plain =
      is_atomic (subject, race->offence->site) ? race->offence->other_site : (int) race->offence->site;

  if (race->offence->across_groups || race->buffer < 0)
    return race->offence->across_groups;
  if (also_crosses_groups (subject, race->offence))
    return TRUE;
  if (launch->local.dimensions == 0)
    return !subject->result->kernel->has_barrier;
  return cls_range_get_total (&launch->global) > cls_range_get_total (&launch->local)
         && is_atomic (subject, race->offence->site) != is_atomic (subject, race->offence->other_site)
         && !cls_subject_depends_on (subject, cls_subject_find_site (subject, plain), CLS_ID_CALLS);
}

gboolean
cls_race_needs_ordering (const ClsSubject *subject, const ClsFinding *race)
{
  return race->offence != NULL && race->offence->other_site >= 0
         && !cls_race_is_update (subject, race->offence) && race->severity == CLS_SEVERITY_ERROR;
}

static void
propose_waiting_loop (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsFinding *finding = cls_inquiry_find (inquiry, subject, CLS_KIND_TIMEOUT, NULL);
  const ClsOutline *outline = subject->outline;

  for (guint i = 0; finding != NULL && i < outline->statements->len; i++)
    {
      const ClsStatement *loop = outline->statements->pdata[i];
      ClsCandidate *candidate;

      if (loop->kind != CLS_STATEMENT_LOOP || loop->body->span.last - loop->body->span.first > 8
          || !cls_subject_runs (subject, loop->span.first) || !cls_span_is_empty (loop->step)
          || !cls_subject_uses (subject, "volatile atomic_inc atomic_add atom_inc atom_add")
          || cls_range_get_total (&subject->launch->global) <= cls_range_get_total (&subject->launch->local)
          || cls_span_find (outline, loop->body->span, CLS_ASSIGNMENTS " ++ --") != 0)
        continue;
      candidate =
          cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_CROSS_GROUP_SYNC, CLS_RANK_STATED, finding);
      candidate->line = cls_token (outline, loop->span.first)->line;
      cls_candidate_set_reason (
          candidate, "The loop on line %d waits for other groups, which may not start until this one ends.",
          candidate->line);
      cls_candidate_set_fix (candidate, "End the kernel there, and do the rest in a second launch.");
    }
}

void
cls_propose_cross_group (ClsInquiry *inquiry, const ClsSubject *subject)
{
  propose_waiting_loop (inquiry, subject);
  for (const ClsFinding *race = NULL;
       (race = cls_inquiry_find (inquiry, subject, CLS_KIND_RACE, race)) != NULL;)
    if (cls_race_needs_ordering (subject, race) && cls_race_crosses_groups (subject, race))
      {
        g_autofree char *size = cls_range_to_string (&subject->launch->global);

        for (guint as_one_group = 0; as_one_group < 2; as_one_group++)
          {
            ClsCandidate *candidate =
                cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_CROSS_GROUP_SYNC, CLS_RANK_BROAD, race);

            cls_candidate_set_reason (
                candidate,
                "One group uses cells of %s that another writes in the same launch. Groups "
                "run in any order, and a barrier holds only within one.",
                race->buffer_name);
            cls_candidate_set_fix (
                candidate,
                "Split the work into launches, so that each reads only what an earlier one wrote.");
            if (!as_one_group)
              continue;
            cls_candidate_resize_launch (candidate, subject->launch->global, subject->launch->global);
            cls_candidate_set_fix (candidate,
                                   "Launch one group of %s. For data too large for one group, split the work "
                                   "into several launches.",
                                   size);
            candidate->support = CLS_SUPPORT_GUESS;
          }
        return;
      }
}
