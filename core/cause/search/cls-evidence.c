#include "cls-evidence.h"

guint
cls_candidate_get_precedence (const ClsCandidate *candidate)
{
  static const ClsCause order[] = {
    CLS_CAUSE_ADDRESS_SPACE,         CLS_CAUSE_TYPE_MISMATCH,
    CLS_CAUSE_CONDITIONAL_BARRIER,   CLS_CAUSE_PADDING_IGNORED,
    CLS_CAUSE_LAUNCH_DIMENSIONS,     CLS_CAUSE_WRONG_ID,
    CLS_CAUSE_WRONG_STRIDE,          CLS_CAUSE_GROUP_SIZE,
    CLS_CAUSE_BUFFER_TOO_SMALL,      CLS_CAUSE_MISSING_GUARD,
    CLS_CAUSE_UNSYNCHRONIZED_UPDATE, CLS_CAUSE_CROSS_GROUP_SYNC,
    CLS_CAUSE_MISSING_BARRIER,
  };
  guint place = 0;

  while (place < G_N_ELEMENTS (order) && order[place] != candidate->cause)
    place++;
  return candidate->support == CLS_SUPPORT_CERTAIN ? 0 : place + 1;
}

/* Tracing skips the whole of a vector that is stored partly out of bounds. */
static gboolean
loses_vector (const ClsSubject *subject)
{
  for (guint i = 0; i < subject->result->offences->len; i++)
    {
      const ClsOffence *offence = &g_array_index (subject->result->offences, ClsOffence, i);
      const ClsSite *site = cls_subject_get_site (subject, offence->site);

      if (offence->kind == CLS_OFFENCE_OUT_OF_BOUNDS && site->kind == CLS_SITE_WRITE && site->type.lanes > 1)
        return TRUE;
    }
  return FALSE;
}

/* Whether one statement stores the values of several work-items in one cell, which no barrier keeps apart. */
static gboolean
has_colliding_stores (const ClsInquiry *inquiry, const ClsSubject *subject)
{
  for (const ClsFinding *race = NULL;
       (race = cls_inquiry_find (inquiry, subject, CLS_KIND_RACE, race)) != NULL;)
    {
      const ClsSite *site = cls_subject_get_site (subject, race->offence->site);

      if (race->severity == CLS_SEVERITY_ERROR && (int) race->offence->site == race->offence->other_site
          && site->n_counters == 0 && !site->is_update
          && g_strcmp0 (site->function, subject->launch->kernel) == 0)
        return TRUE;
    }
  return FALSE;
}

gboolean
cls_inquiry_is_accounted_for (const ClsInquiry *inquiry, const ClsCandidate *candidate)
{
  gboolean skips_cells = cls_inquiry_has (inquiry, CLS_KIND_UNWRITTEN_OUTPUT);
  gboolean strays = cls_inquiry_has (inquiry, CLS_KIND_OUT_OF_BOUNDS);

  switch (candidate->support == CLS_SUPPORT_CERTAIN ? CLS_CAUSE_NONE : candidate->cause)
    {
    case CLS_CAUSE_MISSING_GUARD:
      return !skips_cells || loses_vector (candidate->subject);
    case CLS_CAUSE_UNSYNCHRONIZED_UPDATE:
      return !strays;
    case CLS_CAUSE_MISSING_BARRIER:
      return !skips_cells && !strays && !has_colliding_stores (inquiry, candidate->subject);
    case CLS_CAUSE_CROSS_GROUP_SYNC:
    case CLS_CAUSE_MISSING_INITIALIZATION:
      return !skips_cells && !strays;
    default:
      return TRUE;
    }
}
