/* A buffer is created read-only or write-only, and the kernel does the other. */
#include "cls-rules.h"

static void
propose (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsFinding *first = cls_inquiry_find (inquiry, subject, CLS_KIND_ACCESS_VIOLATION, NULL);
  const ClsBuffer *buffer;
  ClsCandidate *candidate;

  if (first == NULL || first->buffer < 0)
    return;
  buffer = cls_case_get_buffer (inquiry->kase, first->buffer);
  candidate = cls_inquiry_suspect (inquiry, subject, &cls_rule_access_flag, CLS_RANK_HOST, first);
  candidate->keeps_values = TRUE;
  cls_candidate_set_reason (candidate,
                            buffer->access == CLS_BUFFER_READ_ONLY
                                ? N_ ("%s is created read-only, but the kernel writes it.")
                                : N_ ("%s is created write-only, but the kernel reads it."),
                            buffer->name);
  cls_candidate_set_fix (candidate, N_ ("Create %s read-write (CL_MEM_READ_WRITE)."), buffer->name);
  CLS_FOR_EACH_FAULT (finding, inquiry, NULL, CLS_KIND_ACCESS_VIOLATION)
    if (finding->buffer >= 0)
      cls_candidate_edit_buffer (candidate, finding->buffer)->access = CLS_BUFFER_READ_WRITE;
}

const ClsRule cls_rule_access_flag = {
  .cause = { "access-flag", N_ ("Wrong Access Flag") },
  .symptoms = CLS_ON (ACCESS_VIOLATION),
  .propose = propose,
};
