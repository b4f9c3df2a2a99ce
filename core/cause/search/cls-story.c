/* Each mistake gets a lead finding, which carries the cause and the fix, and after it the findings that
 * its fix made go. */
#include "cls-story.h"

#include "cls-diff.h"

typedef struct
{
  const ClsReport *report;
  GPtrArray *untold, *told; /* of ClsFinding, owned by neither */
  const ClsSearchStep *steps;
} Story;

static gboolean
is_alike (const ClsFinding *a, const ClsFinding *b)
{
  return a->kind == b->kind && a->launch == b->launch && g_strcmp0 (a->buffer_name, b->buffer_name) == 0;
}

static gboolean
is_in (const ClsReport *report, const ClsFinding *finding)
{
  for (guint i = 0; i < report->findings->len; i++)
    if (is_alike (cls_report_get_finding (report, i), finding))
      return TRUE;
  return FALSE;
}

/* Without a run that shows it, only what usually follows from any fault is put down to this one. */
static gboolean
comes_of (const ClsFinding *finding, const ClsFinding *lead, const ClsReport *after)
{
  if (after != NULL)
    return !is_in (after, finding) && finding->kind != CLS_KIND_UNTRACED;
  return cls_finding_is_fault (finding)
         && (lead == NULL || finding->kind == lead->kind || finding->kind == CLS_KIND_WRONG_RESULT
             || finding->kind == CLS_KIND_UNWRITTEN_OUTPUT || finding->kind == CLS_KIND_NOT_FINITE);
}

/* A line of the source as @step saw it, in the source as the user has it. */
static int
trace_line (const Story *story, const ClsSearchStep *step, int line)
{
  guint source = step->candidate->subject->launch->source;

  return cls_diff_trace_line (cls_case_get_source (story->report->run->kase, source)->text,
                              cls_case_get_source (step->inquiry->kase, source)->text, line);
}

static void
move_to_line (const Story *story, ClsFinding *finding, const ClsSearchStep *step, int line)
{
  const ClsSubject *subject = step->candidate->subject;
  const ClsLocation location = { subject->path, trace_line (story, step, line) };

  cls_finding_place (finding, story->report->run, subject->index, &location);
}

/* Takes from the untold findings the one that @step chiefly explains. A mistake that showed only once
 * another was mended has none there, and gets a copy from the later report. */
static ClsFinding *
take_lead (Story *story, const ClsSearchStep *step, const ClsReport *after)
{
  const ClsFinding *chief = step->candidate->finding;
  ClsFinding *lead;

  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0; i < story->untold->len; i++)
      {
        const ClsFinding *finding = story->untold->pdata[i];

        if (pass == 0 ? chief != NULL
                            && (finding == chief
                                || (step->inquiry->report != story->report && is_alike (finding, chief)))
                      : cls_finding_is_fault (finding) && comes_of (finding, chief, after))
          return g_ptr_array_steal_index (story->untold, i);
      }

  if (chief == NULL && step->inquiry->report == story->report)
    return g_ptr_array_steal_index (story->untold, 0);

  lead = cls_finding_copy (chief != NULL ? chief : cls_report_get_finding (step->inquiry->report, 0));
  lead->offence = NULL;
  if (lead->line > 0)
    move_to_line (story, lead, step, lead->line);
  lead->other_line = lead->other_line > 0 ? trace_line (story, step, lead->other_line) : 0;
  return lead;
}

static gboolean
has_no_line_of_its_own (const ClsFinding *finding)
{
  return finding->kind == CLS_KIND_WRONG_RESULT || finding->kind == CLS_KIND_UNWRITTEN_OUTPUT;
}

static char *
dup_message (ClsKind kind, const char *reason, const char *observed)
{
  if (kind == CLS_KIND_BUILD_ERROR)
    return g_strdup_printf ("%s The compiler says: %s.", reason, observed);
  if (kind == CLS_KIND_ARGUMENT_MISMATCH || kind == CLS_KIND_INVALID_LAUNCH)
    return g_strdup_printf ("%s In detail: %s.", reason, observed);
  return g_strdup_printf ("%s As a result, %s.", reason, observed);
}

/* What to say in place of a change that was run and did not help. */
static const char *
get_advice (const ClsCandidate *candidate)
{
  static const char *const advice[CLS_N_CAUSES] = {
    [CLS_CAUSE_MISSING_GUARD] =
        "Guard each access by the data's size; take a last, partial vector cell by cell.",
    [CLS_CAUSE_WRONG_STRIDE] = "Step from row to row by the length at which the rows are stored.",
    [CLS_CAUSE_PADDING_IGNORED] = "Step from row to row by the stored length, padding included.",
    [CLS_CAUSE_MISSING_BARRIER] = "Put a barrier between the two accesses, where the whole group reaches it.",
    [CLS_CAUSE_UNSYNCHRONIZED_UPDATE] =
        "Use an atomic operation, or give each work-item a cell of its own and combine them afterwards.",
    [CLS_CAUSE_CONDITIONAL_BARRIER] =
        "Let every work-item of the group reach the barrier, and guard only the work around it.",
    [CLS_CAUSE_MISSING_INITIALIZATION] = "Give each cell a value before it is read.",
  };

  return cls_candidate_has_change (candidate) && advice[candidate->cause] != NULL ? advice[candidate->cause]
                                                                                  : candidate->fix;
}

/* The last diff holds every change, so without a reference all of them have to be harmless. */
static gboolean
is_tried (const Story *story, const ClsSearchStep *last)
{
  gboolean keeps_values = TRUE;

  for (const ClsSearchStep *step = story->steps; step != last->next; step = step->next)
    keeps_values &= step->keeps_values;
  return last->is_proven || (last->is_right && keeps_values);
}

/* The steps from @first to @last mend one mistake. */
static void
write_lead (const Story *story, ClsFinding *lead, const ClsSearchStep *first, const ClsSearchStep *last)
{
  const ClsCandidate *candidate = first->candidate;
  g_autofree char *observed = lead->message;

  lead->cause = candidate->cause;
  lead->message = dup_message (lead->kind, candidate->reason, observed);
  g_free (lead->fix);
  lead->fix = g_strdup (first->after != NULL ? candidate->fix : get_advice (candidate));
  for (const ClsSearchStep *step = first; step != last && !candidate->is_first_step; step = step->next)
    {
      g_autofree char *so_far = lead->fix;

      lead->fix = g_strdup_printf ("%s %s", so_far, step->next->candidate->fix);
    }

  if (last->after == NULL)
    return;
  lead->mended = cls_case_copy (last->after->run->kase);
  lead->diff = cls_diff_cases (story->report->run->kase, lead->mended);
  lead->fix_tried = is_tried (story, last);
  lead->fix_clears = last->is_right;
}

/* Tells next of @location: by a finding there that comes of the same mistake, or else by a note that says
 * @text. */
static void
tell_line (Story *story, const ClsFinding *lead, const ClsReport *after, guint launch,
           const ClsLocation *location, const char *text)
{
  ClsFinding *finding = NULL;

  for (guint i = 0; finding == NULL && i < story->untold->len; i++)
    if (((const ClsFinding *) story->untold->pdata[i])->line == location->line
        && comes_of (story->untold->pdata[i], lead, after))
      finding = g_ptr_array_steal_index (story->untold, i);
  if (finding == NULL)
    {
      finding = cls_finding_new (lead->kind, CLS_SEVERITY_NOTE, "%s", text);
      cls_finding_place (finding, story->report->run, launch, location);
    }
  finding->follows = TRUE;
  g_ptr_array_add (story->told, finding);
}

/* A mistake is often made on another line than the one where it shows, and both are told. A wrong value is
 * best shown on the line that makes it so. */
static void
point_at_mistake (Story *story, ClsFinding *lead, const ClsSearchStep *step, const ClsReport *after)
{
  const ClsCandidate *candidate = step->candidate;
  const ClsLocation mistake = { candidate->subject->path, trace_line (story, step, candidate->line) };
  const ClsLocation symptom = { lead->file, lead->line };

  if (candidate->line == 0 || mistake.line == symptom.line)
    return;
  if (!has_no_line_of_its_own (lead))
    {
      tell_line (story, lead, after, candidate->subject->index, &mistake,
                 candidate->edits->len > 0 || candidate->kase == NULL
                     ? "the mistake is on this line"
                     : "this line expects something else of the host");
      return;
    }
  if (symptom.line > 0)
    tell_line (story, lead, after, lead->launch, &symptom, "the result is stored on this line");
  move_to_line (story, lead, step, candidate->line);
}

static void
tell_mistake (Story *story, const ClsSearchStep *first, const ClsSearchStep *last)
{
  ClsFinding *lead = take_lead (story, first, last->after);

  write_lead (story, lead, first, last);
  g_ptr_array_add (story->told, lead);
  point_at_mistake (story, lead, first, last->after);
  for (guint i = 0; i < story->untold->len;)
    if (comes_of (story->untold->pdata[i], lead, last->after))
      {
        ClsFinding *finding = g_ptr_array_steal_index (story->untold, i);

        finding->follows = TRUE;
        g_ptr_array_add (story->told, finding);
      }
    else
      i++;
}

void
cls_story_tell (ClsReport *report, const ClsSearchStep *steps)
{
  g_autoptr (GPtrArray) untold = g_ptr_array_new ();
  g_autoptr (GPtrArray) told = g_ptr_array_new ();
  Story story = { report, untold, told, steps };

  while (report->findings->len > 0)
    g_ptr_array_add (untold, g_ptr_array_steal_index (report->findings, 0));

  for (const ClsSearchStep *first = steps, *last; first != NULL; first = last->next)
    {
      for (last = first;
           last->next != NULL && last->next->after != NULL
           && (first->candidate->is_first_step || last->next->candidate->cause == first->candidate->cause);)
        last = last->next;
      tell_mistake (&story, first, last);
      if (first->candidate->is_first_step)
        break;
    }

  g_ptr_array_extend (report->findings, told, NULL, NULL);
  g_ptr_array_extend (report->findings, untold, NULL, NULL);
}
