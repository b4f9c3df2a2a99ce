#include "cls-launch-check.h"

#include "cls-detector.h"
#include "cls-host-mistakes.h"
#include "cls-host-types.h"
#include "cls-inference.h"

static ClsReport *
check_case (ClsReview *review, const ClsCase *kase, GError **error)
{
  const ClsRunOptions options = { .timeout = review->options->timeout };

  return cls_check (review->engine, kase, &options, review->cancellable, error);
}

ClsReport *
cls_launch_check_quickly (ClsReview *review, ClsWishes *wishes, ClsLaunchCase *launch, GError **error)
{
  cls_wishes_apply_layouts (wishes, launch);
  cls_infer_layouts (review, launch, NULL);
  return check_case (review, launch->kase, error);
}

static gboolean
is_in_expectation (const ClsCase *kase, guint buffer)
{
  for (guint i = 0; i < kase->expectations->len; i++)
    {
      const ClsExpectation *expectation = cls_case_get_expectation (kase, i);

      for (guint j = 0; j < cls_expect_kind_get_n_operands (expectation->kind); j++)
        if (expectation->operands[j] == buffer)
          return TRUE;
      if (expectation->buffer == buffer)
        return TRUE;
    }
  return FALSE;
}

static ClsOrder
find_other_order (const ClsCase *kase)
{
  for (guint i = 0; i < kase->buffers->len; i++)
    if (cls_case_get_buffer (kase, i)->inferred
        && cls_case_get_buffer (kase, i)->layout.order != CLS_ORDER_ROW)
      return CLS_ORDER_ROW;
  return CLS_ORDER_COLUMN;
}

/* The same bytes, with the inferred layouts in @order. NULL where there are none, or the user has said the
 * other order of any buffer. Sets @is_said where the user has said this one. */
static ClsCase *
reorder (const ClsCase *original, ClsOrder order, gboolean *is_said)
{
  g_autoptr (ClsCase) kase = cls_case_copy (original);
  gboolean has_changed = FALSE;

  for (guint i = 0; i < kase->buffers->len; i++)
    {
      ClsBuffer *buffer = cls_case_get_buffer (kase, i);
      const ClsLayout old = buffer->layout;

      *is_said |= !buffer->inferred;
      if (old.order == order)
        continue;
      if (!buffer->inferred)
        return NULL;

      /* An expectation has settled the shapes of its dense buffers. The others keep their strides. */
      if (cls_layout_is_padded (&old) || !is_in_expectation (kase, i))
        buffer->layout = (ClsLayout){ old.columns, old.rows, old.stored_columns, old.stored_rows, order };
      buffer->layout.order = order;
      has_changed = TRUE;
    }
  return has_changed ? g_steal_pointer (&kase) : NULL;
}

/* Where one kernel is launched on several sets of buffers, the user may mean those of its last launch. */
static ClsReport *
try_own_operands (ClsReview *review, ClsLaunchCase *launch)
{
  g_autoptr (ClsCase) kase = cls_wishes_use_own_operands (launch);
  g_autoptr (ClsReport) report = kase != NULL ? check_case (review, kase, NULL) : NULL;

  if (report == NULL || cls_report_count (report, CLS_SEVERITY_ERROR) > 0)
    return NULL;
  cls_case_unref (launch->kase);
  launch->kase = g_steal_pointer (&kase);
  return cls_report_copy (report);
}

/* Memory does not say which order the host means, so a result that is right in the other one is no error. */
static ClsReport *
try_other_order (ClsReview *review, ClsLaunchCase *launch)
{
  const ClsOrder order = find_other_order (launch->kase);
  gboolean is_said = FALSE;
  g_autoptr (ClsCase) kase = reorder (launch->kase, order, &is_said);
  g_autoptr (ClsReport) report = kase != NULL ? check_case (review, kase, NULL) : NULL;

  if (report == NULL || cls_report_count (report, CLS_SEVERITY_ERROR) > 0)
    return NULL;

  ClsReport *noted = cls_report_copy (report);
  if (!is_said)
    {
      ClsFinding *finding =
          cls_finding_new (CLS_KIND_UNTRACED, CLS_SEVERITY_WARNING,
                           "The result is as expected only if the host keeps its matrices %s, which "
                           "cannot be told from memory.",
                           order == CLS_ORDER_ROW ? "row by row" : "column by column");

      finding->fix = g_strdup ("Say which order the host uses, with --layout.");
      g_ptr_array_add (noted->findings, finding);
      noted->gathered_result = CLS_RESULT_UNDECIDED;
    }
  cls_case_unref (launch->kase);
  launch->kase = g_steal_pointer (&kase);
  return noted;
}

ClsReport *
cls_launch_check_fully (ClsReview *review, ClsWishes *wishes, ClsLaunchCase *launch, const ClsReport *first,
                        GError **error)
{
  const gboolean is_traced = first->run->launches[0].is_traced && cls_run_find_failure (first->run) < 0;
  const gboolean has_new_types = is_traced && cls_infer_host_types (review, launch, first->run);
  const gboolean has_new_layouts =
      is_traced && !has_new_types && cls_infer_layouts (review, launch, first->run);
  g_autoptr (ClsReport) report = NULL, explained = NULL;
  ClsReport *own;

  if (!cls_wishes_apply_expectations (wishes, review, launch, error))
    return NULL;
  if (has_new_types || has_new_layouts || launch->kase->expectations->len > 0)
    report = check_case (review, launch->kase, error);
  else
    report = cls_report_ref (first);
  if (report == NULL)
    return NULL;

  if (cls_report_is_wrong (report)
      && ((own = try_own_operands (review, launch)) != NULL
          || (own = try_other_order (review, launch)) != NULL))
    return own;
  if ((explained = cls_review_explain (review, report, error)) == NULL)
    return NULL;

  own = cls_report_copy (explained);
  cls_add_launch_mistakes (review, launch, own);
  return own;
}

static void
demote (ClsFinding *finding, const char *preface)
{
  g_autofree char *message = finding->message;

  finding->kind = CLS_KIND_UNTRACED;
  finding->severity = CLS_SEVERITY_WARNING;
  finding->message = g_strconcat (preface, message, NULL);
  finding->cause = CLS_CAUSE_NONE;
  finding->fix_tried = FALSE;
  g_clear_pointer (&finding->fix, g_free);
  g_clear_pointer (&finding->diff, g_free);
}

/* Whether the replay was refused for a reason that cannot have held for the program, which made the launch.
 */
static gboolean
is_refusal_of_replay (const ClsReview *review, const ClsReport *report, const ClsFinding *finding)
{
  const ClsLaunchRun *replay = &report->run->launches[0];

  if (finding->kind == CLS_KIND_INVALID_LAUNCH)
    return g_strcmp0 (review->capture->device, report->device->name) != 0;
  if (finding->kind == CLS_KIND_ARGUMENT_MISMATCH)
    return replay->status == CLS_LAUNCH_BAD_ARGUMENTS && replay->mismatches->len == 0;
  return finding->kind == CLS_KIND_BUILD_ERROR;
}

/* Libraries read and clear their own padding, and a result half computed looks padded. */
static gboolean
rests_on_guess (const ClsLaunchCase *launch, const ClsFinding *finding)
{
  return finding->kind == CLS_KIND_PADDING_ACCESS && finding->severity == CLS_SEVERITY_NOTE
         && !finding->follows && finding->buffer >= 0
         && cls_case_get_buffer (launch->kase, finding->buffer)->inferred;
}

ClsReport *
cls_launch_temper (ClsReview *review, const ClsLaunchCase *launch, const ClsReport *report)
{
  const gboolean has_ended = g_key_file_has_key (review->summary, "program", "status", NULL);
  ClsReport *tempered = cls_report_copy (report);

  for (guint i = tempered->findings->len; i-- > 0;)
    {
      ClsFinding *finding = cls_report_get_finding (tempered, i);

      if (rests_on_guess (launch, finding))
        g_ptr_array_remove_index (tempered->findings, i);
      else if (launch->launch->status == 0 && is_refusal_of_replay (review, report, finding))
        demote (finding, "The program made this launch, but it cannot be replayed on this device: ");
      else if (finding->kind == CLS_KIND_TIMEOUT && has_ended)
        demote (finding, "The program ended by itself, but this launch takes longer than --timeout allows: ");
    }
  return tempered;
}
