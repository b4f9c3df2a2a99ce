/* Completes an answer: fetches the traces that its topic calls for, and turns them into marks. */
#include "cls-answer.h"
#include "cls-launch-layer.h"
#include "cls-words.h"

#include <glib/gi18n.h>

#define MOST_ACCESSES 600000
#define MOST_CLASH_CANDIDATES 500
#define MOST_CELLS_FOLLOWED ((gsize) 1 << 22)
#define MOST_REQUESTS_WITH_LINES 256

static void
add_caveat (ClsAnswer *self, const char *caveat)
{
  if (self->caveat == NULL)
    self->caveat = g_strdup (caveat);
}

static void
say_is_cut (ClsAnswer *self)
{
  add_caveat (self, _ ("There are more accesses than can be kept. These are the first."));
}

static ClsTrace *
fetch (ClsAnswer *self, ClsEngine *engine, ClsFocus focus, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  ClsTrace *trace;

  focus.limit = MOST_ACCESSES;
  trace = cls_engine_trace (engine, cls_answer_get_run (self), &focus, cancellable, &error);
  if (trace != NULL && trace->is_cut)
    say_is_cut (self);
  add_caveat (self, trace != NULL ? trace->caveat : error->message);
  return trace;
}

static gboolean
is_on_line (const ClsLocation *location, const ClsLocation *line)
{
  return location->line == line->line && g_strcmp0 (location->file, line->file) == 0;
}

static gboolean
touches_memory (const ClsRun *run, guint launch, const ClsLocation *line)
{
  const ClsProgram *program = run->launches[launch].is_traced ? run->launches[launch].program : NULL;

  for (guint i = 0; program != NULL && i < program->sites->len; i++)
    {
      const ClsSite *site = cls_program_get_site (program, i);

      if (site->kind <= CLS_SITE_ATOMIC && site->space != CLS_SPACE_PRIVATE
          && is_on_line (&site->location, line))
        return TRUE;
    }
  return FALSE;
}

/* Of a slow run only the first group is replayed, or a click in the source would take as long again. */
static void
fetch_line (ClsAnswer *self, ClsEngine *engine, GCancellable *cancellable)
{
  const ClsRun *run = cls_answer_get_run (self);
  const ClsLocation *line = &self->topic.location;
  ClsFocus focus = { .kind = CLS_FOCUS_ALL,
                     .launch =
                         self->source->step != NULL ? (int) self->source->last_launch : CLS_EVERY_LAUNCH };
  guint first = MAX (focus.launch, 0), n_kept = 0;
  GArray *accesses;

  while (first < run->kase->launches->len && !touches_memory (run, first, line))
    first++;
  if (first == run->kase->launches->len)
    {
      self->detail = g_strdup (_ ("it touches no buffer and no local memory"));
      return;
    }
  if (!cls_run_is_quick (run))
    {
      focus = (ClsFocus){ .kind = CLS_FOCUS_GROUP, .launch = (int) first };
      add_caveat (self, _ ("The run is long, so only its first group is shown."));
    }
  if ((self->trace = fetch (self, engine, focus, cancellable)) == NULL)
    return;

  accesses = self->trace->accesses;
  for (guint i = 0; i < accesses->len; i++)
    if (is_on_line (cls_answer_locate_turn (self, i), line))
      g_array_index (accesses, ClsAccess, n_kept++) = g_array_index (accesses, ClsAccess, i);
  g_array_set_size (accesses, n_kept);
  self->detail = cls_words_count_accesses (self->trace);
}

static gboolean
is_at_finding (const ClsFinding *finding, const ClsAccess *access)
{
  const ClsMemory memory = { finding->buffer, finding->launch, finding->object };

  return finding->has_index && access->index == finding->index && cls_memory_holds (&memory, access);
}

static GArray *
find_candidates (const ClsFinding *finding, const ClsTrace *trace)
{
  GArray *places = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; trace != NULL && i < trace->accesses->len && places->len < MOST_CLASH_CANDIDATES; i++)
    if (is_at_finding (finding, &g_array_index (trace->accesses, ClsAccess, i)))
      g_array_append_val (places, i);
  return places;
}

/* A work-item may touch the cell many times. The likeliest pair has one phase, and the offence's sites. */
static void
find_clash (ClsAnswer *self)
{
  const ClsOffence *offence = self->finding->offence;
  g_autoptr (GArray) own = find_candidates (self->finding, self->trace);
  g_autoptr (GArray) rivals = find_candidates (self->finding, self->rival_trace);
  int best = -1;

  for (guint i = 0; offence != NULL && i < own->len; i++)
    for (guint j = 0; j < MAX (rivals->len, 1); j++)
      {
        const ClsAccess *access =
            &g_array_index (self->trace->accesses, ClsAccess, g_array_index (own, guint, i));
        const ClsAccess *rival = j < rivals->len ? &g_array_index (self->rival_trace->accesses, ClsAccess,
                                                                   g_array_index (rivals, guint, j))
                                                 : NULL;
        int score = 2 * (access->site == offence->site)
                    + (access->epoch == g_array_index (offence->samples, ClsSample, 0).epoch);

        if (rival != NULL)
          score += 8 * (access->is_write || rival->is_write) + 4 * (access->epoch == rival->epoch)
                   + 2 * ((int) rival->site == offence->other_site);
        if (score <= best)
          continue;
        best = score;
        self->clash = (int) g_array_index (own, guint, i);
        self->rival_clash = rival != NULL ? (int) g_array_index (rivals, guint, j) : -1;
      }
}

static gboolean
is_turn (const ClsTrace *trace, int turn, const ClsAccess *access)
{
  return turn >= 0 && access == &g_array_index (trace->accesses, ClsAccess, turn);
}

gboolean
cls_answer_is_faulty (const ClsAnswer *self, const ClsAccess *access)
{
  if (cls_fault_filter_matches (self->strays, access))
    return TRUE;
  return self->finding != NULL && self->finding->severity != CLS_SEVERITY_NOTE
         && (is_turn (self->trace, self->clash, access)
             || is_turn (self->rival_trace, self->rival_clash, access));
}

static void
light_line (ClsAnswer *self, const ClsAccess *access, ClsTouch touch)
{
  ClsLitLine *line = cls_lit_lines_ensure (
      self->lines, cls_words_locate (cls_answer_get_run (self), access->launch, access->site));

  line->reads |= !access->is_write;
  line->writes |= access->is_write;
  line->is_faulty |= (touch & CLS_TOUCH_FAULT) != 0;
}

static void
add_member (ClsAnswer *self, const ClsWorkItem *work_item, ClsTouch touch)
{
  cls_marks_add (self->members,
                 (gint64) cls_launch_number_work_item (cls_case_get_launch (self->source->kase, self->launch),
                                                       work_item),
                 touch, 0);
}

static void
adopt_launch (ClsAnswer *self, const ClsTrace *trace)
{
  if (self->has_launch || trace->accesses->len == 0)
    return;
  self->has_launch = TRUE;
  self->launch = self->source->step != NULL ? self->source->last_launch
                                            : g_array_index (trace->accesses, ClsAccess, 0).launch;
}

static void
mark_trace (ClsAnswer *self)
{
  adopt_launch (self, self->trace);
  for (guint turn = 0; turn < self->trace->accesses->len; turn++)
    {
      const ClsAccess *access = &g_array_index (self->trace->accesses, ClsAccess, turn);
      const ClsTouch touch = cls_access_get_touch (access, cls_answer_is_faulty (self, access));

      light_line (self, access, touch);
      if (self->topic.kind == CLS_TOPIC_LINE && access->launch == self->launch)
        add_member (self, &access->work_item, touch);
      if (access->buffer < 0)
        continue;
      cls_marks_add (self->marks->pdata[access->buffer], access->index, touch, turn);
      if (self->has_work_item)
        cls_marks_extend_path (self->marks->pdata[access->buffer], access->index, touch, turn);
    }
}

static void
mark_group (ClsAnswer *self)
{
  const ClsLaunch *launch = cls_case_get_launch (self->source->kase, self->launch);
  const ClsLaunch within = { .global = cls_answer_get_run (self)->launches[self->launch].local };
  const ClsWorkItem origin = cls_launch_get_work_item (launch, 0);

  for (gsize number = 0; number < cls_range_get_total (&within.global); number++)
    {
      ClsWorkItem member = cls_launch_get_work_item (&within, number);

      for (guint d = 0; d < 3; d++)
        member.id[d] += origin.id[d] + self->topic.work_item.id[d] * cls_range_get (&within.global, d);
      add_member (self, &member, CLS_TOUCH_MEMBER);
    }
}

/* An input's cell is answered with where it went: the cells that its readers wrote. */
static void
mark_consequences (ClsAnswer *self)
{
  const ClsRun *run = self->source->step != NULL ? self->source->step : cls_answer_get_run (self);
  const ClsLaunch *launch = cls_case_get_launch (run->kase, self->launch);
  ClsWriter writer;

  cls_marks_seal (self->members);
  for (guint buffer = 0; buffer < run->kase->buffers->len; buffer++)
    {
      const gsize length = cls_layout_get_length (&cls_case_get_buffer (run->kase, buffer)->layout);

      for (gsize index = 0; length <= MOST_CELLS_FOLLOWED && index < length; index++)
        if (cls_run_get_writer (run, buffer, index, &writer) && writer.launch == self->launch
            && cls_marks_get_touch (self->members,
                                    (gint64) cls_launch_number_work_item (launch, &writer.work_item),
                                    CLS_EVERY_TURN)
                   != 0)
          cls_marks_add (self->marks->pdata[buffer], (gint64) index, CLS_TOUCH_WRITE, 0);
    }
}

static void
mark_history (ClsAnswer *self)
{
  adopt_launch (self, self->history);
  for (guint i = 0; i < self->history->accesses->len; i++)
    {
      const ClsAccess *access = &g_array_index (self->history->accesses, ClsAccess, i);
      const ClsTouch touch = cls_access_get_touch (access, cls_answer_is_faulty (self, access));

      if (access->launch == self->launch && (self->finding == NULL || self->trace == NULL))
        add_member (self, &access->work_item, touch);
      if (self->trace != NULL)
        continue;
      light_line (self, access, touch);
      cls_marks_add (self->marks->pdata[self->buffer], self->index, touch, 0);
    }
  if (self->trace != NULL || self->history->accesses->len == 0)
    return;
  mark_consequences (self);
  if (self->finding == NULL)
    g_array_index (self->lines, ClsLitLine, 0).is_current = TRUE;
}

static void
mark_request (ClsAnswer *self, const ClsWarpRequest *request, guint turn)
{
  const gint64 size =
      (gint64) cls_type_get_size (cls_case_get_buffer (self->source->kase, request->buffer)->type);
  const gint64 length =
      (gint64) cls_layout_get_length (&cls_case_get_buffer (self->source->kase, request->buffer)->layout);
  ClsMarks *marks = self->marks->pdata[request->buffer];

  marks->is_momentary = TRUE;
  for (guint i = 0; i < request->indexes->len; i++)
    cls_marks_add (marks, g_array_index (request->indexes, gint64, i),
                   request->is_write ? CLS_TOUCH_WRITE : CLS_TOUCH_READ, turn);
  for (guint i = 0; turn < MOST_REQUESTS_WITH_LINES && i < request->lines->len; i++)
    {
      const gint64 start = g_array_index (request->lines, gint64, i);

      for (gint64 index = MAX (start / size, 0); index < MIN ((start + CLS_CACHE_LINE_BYTES) / size, length);
           index++)
        cls_marks_add (marks, index, CLS_TOUCH_MEMBER, turn);
    }
}

static void
complete_warp (ClsAnswer *self, ClsEngine *engine, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;

  self->warp =
      cls_warp_trace (engine, cls_answer_get_run (self), self->launch, &self->work_item, cancellable, &error);
  if (self->warp == NULL)
    {
      add_caveat (self, error->message);
      return;
    }

  self->caveat = g_strdup_printf (_ ("These figures come from %s."), CLS_GPU_MODEL);
  if (self->warp->is_cut)
    say_is_cut (self);
  for (guint i = 0; i < self->warp->n_work_items; i++)
    add_member (self, &self->warp->work_items[i], CLS_TOUCH_MEMBER);
  for (guint turn = 0; turn < self->warp->requests->len; turn++)
    {
      const ClsWarpRequest *request = &g_array_index (self->warp->requests, ClsWarpRequest, turn);
      ClsLitLine *line = cls_lit_lines_ensure (self->lines, cls_answer_locate_turn (self, turn));

      line->reads |= !request->is_write;
      line->writes |= request->is_write;
      if (request->buffer >= 0)
        mark_request (self, request, turn);
    }
}

static void
complete_work_item (ClsAnswer *self, ClsEngine *engine, GCancellable *cancellable)
{
  ClsFocus focus = { .kind = CLS_FOCUS_WORK_ITEM,
                     .launch = (int) self->launch,
                     .work_item = self->work_item };

  self->trace = fetch (self, engine, focus, cancellable);
  add_member (self, &self->work_item, CLS_TOUCH_MEMBER);
  if (self->has_rival)
    {
      focus.work_item = self->rival;
      self->rival_trace = fetch (self, engine, focus, cancellable);
      add_member (self, &self->work_item, CLS_TOUCH_FAULT);
      add_member (self, &self->rival, CLS_TOUCH_FAULT);
    }
  if (self->finding != NULL)
    find_clash (self);
}

static void
point_at_last_write (ClsAnswer *self)
{
  const ClsRun *run = self->source->step != NULL ? self->source->step : cls_answer_get_run (self);
  ClsWriter writer;

  if (self->topic.kind == CLS_TOPIC_CELL && self->has_work_item
      && cls_run_get_writer (run, self->buffer, self->index, &writer))
    cls_lit_lines_ensure (self->lines, cls_words_locate (run, writer.launch, writer.site))->is_current = TRUE;
}

void
cls_answer_complete (ClsAnswer *self, ClsEngine *engine, gboolean with_history, GCancellable *cancellable)
{
  self->strays = cls_fault_filter_new (self->source->report);
  self->members = cls_marks_new ();
  self->marks = g_ptr_array_new_with_free_func ((GDestroyNotify) cls_marks_unref);
  for (guint buffer = 0; buffer < self->source->kase->buffers->len; buffer++)
    g_ptr_array_add (self->marks, cls_marks_new ());

  if (self->topic.kind == CLS_TOPIC_LINE)
    fetch_line (self, engine, cancellable);
  else if (self->topic.kind == CLS_TOPIC_WARP)
    complete_warp (self, engine, cancellable);
  else if (self->topic.kind == CLS_TOPIC_GROUP)
    {
      self->trace = fetch (self, engine,
                           (ClsFocus){ .kind = CLS_FOCUS_GROUP,
                                       .launch = (int) self->launch,
                                       .work_item = self->topic.work_item },
                           cancellable);
      mark_group (self);
    }
  else if (self->has_work_item)
    complete_work_item (self, engine, cancellable);

  if (self->has_cell && with_history)
    self->history = fetch (self, engine,
                           (ClsFocus){ .kind = CLS_FOCUS_CELL,
                                       .launch = CLS_EVERY_LAUNCH,
                                       .buffer = self->buffer,
                                       .index = self->index },
                           cancellable);

  if (self->trace != NULL)
    mark_trace (self);
  if (self->history != NULL)
    mark_history (self);
  point_at_last_write (self);

  cls_marks_seal (self->members);
  for (guint buffer = 0; buffer < self->marks->len; buffer++)
    cls_marks_seal (self->marks->pdata[buffer]);
}
