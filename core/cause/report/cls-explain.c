#include "cls-explain.h"

#include "cls-story.h"
#include "cls-suspicion.h"

gboolean
cls_report_needs_explaining (const ClsReport *report)
{
  return report->run != NULL && report->run->is_traced
         && (cls_report_count_faults (report, CLS_ON_ANY) > 0 || cls_report_is_suspicious (report));
}

ClsReport *
cls_explain (ClsEngine *engine, const ClsReport *report, const ClsExplainOptions *options,
             GCancellable *cancellable, GError **error)
{
  const double seconds =
      options != NULL && options->seconds > 0 ? options->seconds : CLS_DEFAULT_EXPLAIN_SECONDS;
  g_autoptr (ClsReport) explained = cls_report_copy (report);

  if (cls_report_needs_explaining (report))
    {
      g_autoptr (ClsInquiry) inquiry = cls_inquiry_new (engine, explained, cancellable);
      g_autoptr (ClsSearchStep) steps = NULL;

      cls_inquiry_raise_padding (inquiry);
      if (cls_report_count_faults (explained, CLS_ON_ANY) > 0)
        steps = cls_search (g_steal_pointer (&inquiry), seconds, options != NULL ? &options->progress : NULL);
      else
        cls_inquiry_question_launch (inquiry);
      cls_story_tell (explained, steps);
      cls_report_explain_rounding (explained);
    }
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&explained);
}
