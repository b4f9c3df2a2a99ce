/* Groups use what others write, or wait for them, within one launch. */
#include "cls-races.h"
#include "cls-resize.h"
#include "cls-rules.h"

/* Whether @loop changes nothing, and so only waits for memory to change. */
static gboolean
is_waiting_loop (const ClsNode *loop)
{
  CLS_FOR_EACH_NODE (node, loop)
    if (cls_node_is_write (node))
      return FALSE;
  return cls_node_reads_memory (loop->condition);
}

static void
suspect_waiting_loops (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *timeout)
{
  CLS_FOR_EACH (ClsNode, loop, subject->nodes)
    if (cls_node_is_loop (loop) && is_waiting_loop (loop))
      {
        ClsCandidate *candidate =
            cls_inquiry_suspect (inquiry, subject, &cls_rule_cross_group_sync, CLS_RANK_STATED, timeout);

        candidate->line = loop->location.line;
        cls_candidate_set_reason (
            candidate,
            N_ ("The loop on line %d waits for other groups, which may not start until this one ends."),
            candidate->line);
        cls_candidate_set_fix (candidate, N_ ("End the kernel there, and do the rest in a second launch."));
      }
}

static void
propose_for_race (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *race)
{
  const ClsRange *global = &subject->launch->global;
  g_autofree char *size = cls_range_to_string (global);
  ClsCandidate *split =
      cls_inquiry_suspect (inquiry, subject, &cls_rule_cross_group_sync, CLS_RANK_BROAD, race);
  ClsCandidate *joined = cls_propose_resize (inquiry, subject, &cls_rule_cross_group_sync, *global, *global);

  cls_candidate_set_reason (split,
                            N_ ("One group uses cells of %s that another writes in the same launch. Groups "
                                "run in any order, and a barrier holds only within one."),
                            race->buffer_name);
  cls_candidate_set_fix (
      split, N_ ("Split the work into launches, so that each reads only what an earlier one wrote."));
  joined->rank = CLS_RANK_BROAD;
  joined->finding = race;
  joined->reason = cls_message_ref (split->reason);
  cls_candidate_set_fix (
      joined,
      N_ ("Launch one group of %s. For data too large for one group, split the work into several launches."),
      size);
}

static void
propose (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsFinding *timeout = cls_inquiry_find (inquiry, subject, CLS_KIND_TIMEOUT, NULL);

  if (timeout != NULL
      && cls_range_get_total (&subject->launch->global) > cls_range_get_total (&subject->launch->local))
    suspect_waiting_loops (inquiry, subject, timeout);
  CLS_FOR_EACH_FAULT (race, inquiry, subject, CLS_KIND_RACE)
    if (cls_race_needs_ordering (subject, race) && cls_race_crosses_groups (subject, race))
      {
        propose_for_race (inquiry, subject, race);
        return;
      }
}

const ClsRule cls_rule_cross_group_sync = {
  .cause = { "cross-group-sync", N_ ("Groups Rely on Each Other") },
  .symptoms = CLS_ON (RACE) | CLS_ON (TIMEOUT),
  .propose = propose,
  .never_causes = CLS_ON (UNWRITTEN_OUTPUT) | CLS_ON (OUT_OF_BOUNDS),
};
