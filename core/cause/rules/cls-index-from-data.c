/* An index that is out of bounds was loaded from memory. Nothing in the kernel need be wrong, so no cause is
 * named. */
#include "cls-rules.h"

static void
propose (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsFinding *finding = cls_inquiry_find (inquiry, subject, CLS_KIND_OUT_OF_BOUNDS, NULL);
  ClsCandidate *candidate;

  if (finding == NULL || inquiry->expectation != NULL || !cls_inquiry_overruns_by_data (inquiry))
    return;
  candidate = cls_inquiry_suspect (inquiry, subject, &cls_rule_index_from_data, CLS_RANK_LAST, finding);
  cls_candidate_set_reason (candidate, N_ ("The index into %s comes from values that the kernel loads."),
                            finding->buffer_name);
  cls_candidate_set_fix (
      candidate,
      N_ ("Compare those values with the size of %s, where the host or an earlier launch stores them."),
      finding->buffer_name);
}

const ClsRule cls_rule_index_from_data = { .symptoms = CLS_ON (OUT_OF_BOUNDS), .propose = propose };
