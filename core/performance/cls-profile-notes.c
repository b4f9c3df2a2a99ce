/* A profile in words. A line gets a note only where it is far from the best and a fair part of the whole. */
#include "cls-profile.h"

#define NOTABLE_WASTE 1.75
#define NOTABLE_READS_PER_CELL 4.0
#define NOTABLE_IDLE 0.5
#define NOTABLE_SHARE 0.05
#define MAX_NOTED_LINES 8

static double
measure_waste (const ClsTraffic *traffic)
{
  return traffic->fewest > 0 ? (double) traffic->cost / traffic->fewest : 1;
}

double
cls_line_profile_get_waste (const ClsLineProfile *self)
{
  return MAX (measure_waste (&self->global), measure_waste (&self->local));
}

/* "4" or "4.5", in any locale. */
static char *
format_mean (double sum, guint64 count)
{
  const guint64 tenths = (guint64) (10 * sum / count + 0.5);

  if (tenths % 10 == 0)
    return g_strdup_printf ("%" G_GUINT64_FORMAT, tenths / 10);
  return g_strdup_printf ("%" G_GUINT64_FORMAT ".%u", tenths / 10, (guint) (tenths % 10));
}

static void
start_sentence (GString *text)
{
  if (text->len > 0)
    g_string_append_c (text, ' ');
}

static void
describe_traffic (GString *text, const ClsTraffic *traffic, gboolean is_local)
{
  if (traffic->requests == 0)
    return;

  g_autofree char *cost = format_mean (traffic->cost, traffic->requests);
  g_autofree char *fewest = format_mean (traffic->fewest, traffic->requests);
  const gboolean is_one = g_str_equal (cost, "1");

  start_sentence (text);
  if (is_local)
    g_string_append_printf (text, "A warp's local access takes %s %s over the banks", cost,
                            is_one ? "pass" : "passes");
  else
    g_string_append_printf (text, "A warp's global access takes %s %s", cost,
                            is_one ? "transaction" : "transactions");
  if (g_str_equal (cost, fewest))
    g_string_append (text, is_local ? ": no bank conflicts." : ", the fewest possible.");
  else
    g_string_append_printf (text, ", where %s would do%s.", fewest, is_local ? ": bank conflicts" : "");
}

static void
describe_idle (GString *text, double idle)
{
  if (idle < 0.005)
    return;
  start_sentence (text);
  g_string_append_printf (text, "%d%% of a warp's work-items are idle.", (int) (100 * idle + 0.5));
}

char *
cls_line_profile_describe (const ClsLineProfile *self)
{
  g_autofree char *reads = format_mean (self->reads_per_cell, 1);
  GString *text = g_string_new (NULL);

  describe_traffic (text, &self->global, FALSE);
  describe_traffic (text, &self->local, TRUE);
  if (self->reads_per_cell >= 1.05)
    g_string_append_printf (text, " A group reads each global cell %s times.", reads);
  describe_idle (text, self->idle);
  return g_string_free (text, FALSE);
}

/* NULL for a line with nothing to gain. */
static const char *
advise (const ClsLineProfile *line)
{
  if (measure_waste (&line->global) >= NOTABLE_WASTE)
    return "Let neighbouring work-items touch neighbouring cells: the id of dimension 0 should step along a "
           "row.";
  if (measure_waste (&line->local) >= NOTABLE_WASTE)
    return "Let neighbouring work-items touch neighbouring words of local memory, or pad each row of the "
           "array by one element.";
  if (line->reads_per_cell >= NOTABLE_READS_PER_CELL)
    return "Read each cell once for the group, into local memory, or once for several results, into a "
           "variable.";
  if (line->idle >= NOTABLE_IDLE)
    return "Give the work to work-items with neighbouring ids, in groups of a multiple of 32, so that warps "
           "are full or empty.";
  return NULL;
}

static guint64
get_cost (const ClsLineProfile *line)
{
  return line->global.cost + line->local.cost;
}

static int
compare_costs (gconstpointer a, gconstpointer b)
{
  return (get_cost (a) < get_cost (b)) - (get_cost (a) > get_cost (b));
}

static ClsFinding *
summarize (const ClsProfile *self)
{
  g_autoptr (GString) figures = g_string_new (NULL);
  g_autofree char *sample = self->n_sampled == self->n_groups
                                ? g_strdup ("every group")
                                : g_strdup_printf ("%" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " groups",
                                                   self->n_sampled, self->n_groups);

  describe_traffic (figures, &self->global, FALSE);
  describe_traffic (figures, &self->local, TRUE);
  describe_idle (figures, self->idle);
  start_sentence (figures);

  ClsFinding *finding = cls_finding_new (
      CLS_KIND_PERFORMANCE, CLS_SEVERITY_NOTE,
      "%sIn all, %s %.0f cycles of memory work. These figures are not measured: they come from "
      "the trace of %s, and " CLS_GPU_MODEL ".",
      figures->str, self->is_cut ? "at least" : "about", self->cost, sample);
  cls_finding_place (finding, self->run, self->launch, NULL);
  return finding;
}

static GPtrArray *
write_notes (const ClsProfile *self)
{
  GPtrArray *notes = g_ptr_array_new_with_free_func ((GDestroyNotify) cls_finding_free);
  g_autoptr (GArray) lines = g_array_copy (self->lines);

  g_ptr_array_add (notes, summarize (self));
  g_array_sort (lines, compare_costs);
  for (guint i = 0; i < lines->len && notes->len <= MAX_NOTED_LINES; i++)
    {
      const ClsLineProfile *line = &g_array_index (lines, ClsLineProfile, i);

      if (advise (line) == NULL || get_cost (line) < NOTABLE_SHARE * (self->global.cost + self->local.cost))
        continue;

      g_autofree char *text = cls_line_profile_describe (line);
      ClsFinding *finding = cls_finding_new (CLS_KIND_PERFORMANCE, CLS_SEVERITY_NOTE, "%s", text);

      finding->fix = g_strdup (advise (line));
      cls_finding_place (finding, self->run, self->launch, &line->location);
      g_ptr_array_add (notes, finding);
    }
  return notes;
}

/* An algorithm in steps launches each kernel many times, to much the same effect. */
static gboolean
repeats_kernel (const ClsRun *run, guint launch)
{
  for (guint i = 0; i < launch; i++)
    if (run->launches[i].kernel == run->launches[launch].kernel)
      return TRUE;
  return FALSE;
}

ClsReport *
cls_report_add_performance (const ClsReport *self, ClsEngine *engine, GCancellable *cancellable,
                            GError **error)
{
  g_autoptr (ClsReport) report = cls_report_copy (self);
  const ClsRun *run = self->run;

  for (guint i = 0; run != NULL && i < run->kase->launches->len; i++)
    {
      if (!run->launches[i].is_traced || run->launches[i].status != CLS_LAUNCH_DONE
          || repeats_kernel (run, i))
        continue;

      g_autoptr (ClsProfile) profile = cls_profile_new (engine, run, i, cancellable, error);
      if (profile == NULL)
        return NULL;
      g_ptr_array_extend_and_steal (report->findings, write_notes (profile));
    }
  return g_steal_pointer (&report);
}
