/* Results that differ from their expectation: never written, wrong, undecided, or only rounded. */
#include "cls-detector.h"

#include <math.h>

/* Some of a buffer's logical cells: how many, and the first, row by row. */
typedef struct
{
  gsize count, first;
} Cells;

static void
add_cell (Cells *cells, gsize cell)
{
  if (cells->count++ == 0)
    cells->first = cell;
}

static gsize
get_index (const ClsLayout *layout, gsize cell)
{
  return cls_layout_get_index (layout, cell / layout->columns, cell % layout->columns);
}

static const char *
format_value (const ClsMatrix *matrix, ClsType shown_as, gsize cell, char text[CLS_NUMBER_TEXT_SIZE])
{
  gsize columns = cls_matrix_get_layout (matrix)->columns;
  ClsNumber value = cls_matrix_get (matrix, cell / columns, cell % columns);
  ClsType own = cls_matrix_get_element_type (matrix);

  if (isnan (value))
    return "NaN";
  return cls_type_format (
      cls_type_is_float (own) && cls_type_is_float (shown_as) && cls_type_holds (shown_as, value) ? shown_as
                                                                                                  : own,
      value, text);
}

/* Where nobody wrote a cell, the place to look is where its buffer is written. */
static void
place_at_store (ClsFinding *finding, const ClsRun *run, guint buffer, const ClsLayout *layout)
{
  ClsWriter writer;

  for (gsize index = 0; index < cls_layout_get_length (layout); index++)
    if (cls_run_get_writer (run, buffer, index, &writer))
      {
        cls_finding_place (
            finding, run, writer.launch,
            &cls_program_get_site (run->launches[writer.launch].program, writer.site)->location);
        return;
      }
  if (run->kase->launches->len > 0)
    {
      const ClsKernel *kernel = run->launches[run->kase->launches->len - 1].kernel;

      cls_finding_place (finding, run, run->kase->launches->len - 1,
                         kernel != NULL ? &kernel->location : NULL);
    }
}

static void
add (ClsReport *report, const ClsComparison *comparison, Cells cells, ClsFinding *finding)
{
  const ClsRun *run = report->run;
  const ClsBuffer *buffer = cls_case_get_buffer (run->kase, comparison->buffer);
  ClsWriter writer;

  finding->buffer = (int) comparison->buffer;
  finding->buffer_name = g_strdup (buffer->name);
  finding->count = cells.count;
  finding->has_index = !comparison->is_total || finding->kind == CLS_KIND_UNWRITTEN_OUTPUT;
  finding->index = (gint64) get_index (&buffer->layout, cells.first);
  if (finding->has_index && cls_run_get_writer (run, comparison->buffer, finding->index, &writer))
    {
      cls_finding_place (finding, run, writer.launch,
                         &cls_program_get_site (run->launches[writer.launch].program, writer.site)->location);
      finding->has_work_item = TRUE;
      finding->work_item = writer.work_item;
    }
  else
    place_at_store (finding, run, comparison->buffer, &buffer->layout);
  g_ptr_array_add (report->findings, finding);
}

static void
add_unwritten (ClsReport *report, const ClsComparison *comparison, Cells cells)
{
  const ClsBuffer *buffer = cls_case_get_buffer (report->run->kase, comparison->buffer);
  g_autofree char *first =
      cls_name_cell (buffer->name, &buffer->layout, (gint64) get_index (&buffer->layout, cells.first));
  gsize total = buffer->layout.rows * buffer->layout.columns;

  add (report, comparison, cells,
       cells.count == 1
           ? cls_finding_new (CLS_KIND_UNWRITTEN_OUTPUT, CLS_SEVERITY_ERROR, "no work-item wrote %s", first)
           : cls_finding_new (CLS_KIND_UNWRITTEN_OUTPUT, CLS_SEVERITY_ERROR,
                              "no work-item wrote %zu of the %zu cells of %s; the first is %s", cells.count,
                              total, buffer->name, first));
}

/* "C[1, 0] is 3312, but 4756 was expected". */
static char *
describe_difference (const ClsBuffer *buffer, const ClsComparison *comparison, gsize cell, ClsType shown_as)
{
  g_autofree char *name = comparison->is_total ? g_strconcat ("the sum of ", buffer->name, NULL)
                                               : cls_name_cell (buffer->name, &buffer->layout,
                                                                (gint64) get_index (&buffer->layout, cell));
  char actual[CLS_NUMBER_TEXT_SIZE], expected[CLS_NUMBER_TEXT_SIZE];

  return g_strdup_printf ("%s is %s where %s is expected", name,
                          format_value (comparison->actual, shown_as, cell, actual),
                          format_value (comparison->expected, shown_as, cell, expected));
}

static void
add_wrong (ClsReport *report, const ClsComparison *comparison, Cells cells)
{
  const ClsBuffer *buffer = cls_case_get_buffer (report->run->kase, comparison->buffer);
  g_autofree char *difference = describe_difference (buffer, comparison, cells.first, buffer->type);

  add (report, comparison, cells,
       comparison->n_wrong == 1
           ? cls_finding_new (CLS_KIND_WRONG_RESULT, CLS_SEVERITY_ERROR, "%s", difference)
           : cls_finding_new (CLS_KIND_WRONG_RESULT, CLS_SEVERITY_ERROR, "%s; %zu of the %zu cells are wrong",
                              difference, comparison->n_wrong, comparison->rows * comparison->columns));
}

static void
add_inexact (ClsReport *report, const ClsComparison *comparison)
{
  const ClsBuffer *buffer = cls_case_get_buffer (report->run->kase, comparison->buffer);
  g_autofree char *difference = describe_difference (buffer, comparison, comparison->worst, CLS_TYPE_DOUBLE);
  const ClsCase *kase = report->run->kase;
  const ClsExpectation *expectation =
      cls_case_get_expectation (kase, cls_case_find_expectation (kase, comparison->buffer));
  char error[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (error, sizeof error, "%.3g", comparison->worst_error);
  if (comparison->n_undecided > 0)
    add (report, comparison, (Cells){ comparison->n_undecided, comparison->worst },
         cls_finding_new (
             CLS_KIND_UNTRACED, CLS_SEVERITY_WARNING,
             "the result could not be judged. %s: off by %s, which on this data may be rounding in %s or a "
             "mistake. Say how near is right by ending the expectation with, for example, \"within 1%%\"",
             difference, error, cls_type_get_name (buffer->type)));
  else if (!expectation->tolerance.is_stated)
    add (report, comparison, (Cells){ comparison->n_rounded, comparison->worst },
         cls_finding_new (
             CLS_KIND_ROUNDING, CLS_SEVERITY_NOTE, "%s: off by %s, which is %s %s", difference, error,
             expectation->kind == CLS_EXPECT_MATRIX ? "within the default tolerance for" : "rounding in",
             cls_type_get_name (buffer->type)));
}

static void
judge (ClsReport *report, const ClsComparison *comparison)
{
  const ClsRun *run = report->run;
  const ClsBuffer *buffer = cls_case_get_buffer (run->kase, comparison->buffer);
  const ClsBufferRun *result = &run->buffers[comparison->buffer];
  gboolean knows_writers = run->is_traced && !result->is_opaque;
  gsize n_cells = comparison->n_wrong > 0 || cls_run_has_unset_cells (run, comparison->buffer)
                      ? buffer->layout.rows * buffer->layout.columns
                      : 0;
  Cells unwritten = { 0 }, wrong = { 0 };

  for (gsize cell = 0; cell < n_cells; cell++)
    {
      gsize index = get_index (&buffer->layout, cell);
      gboolean is_wrong = comparison->verdicts[comparison->is_total ? 0 : cell] == CLS_CELL_WRONG;

      /* A cell that nothing ever set is wrong even if it happens to hold the right value. */
      if (knows_writers
          && (is_wrong ? !cls_run_get_writer (run, comparison->buffer, index, NULL)
                       : !cls_run_is_initialized (run, comparison->buffer, index)))
        add_cell (&unwritten, cell);
      else if (is_wrong)
        add_cell (&wrong, cell);
    }

  if (unwritten.count > 0)
    add_unwritten (report, comparison, unwritten);
  if (comparison->n_wrong > 0)
    add_wrong (report, comparison,
               (Cells){ comparison->n_wrong,
                        wrong.count > 0 && !comparison->is_total ? wrong.first : comparison->first_wrong });
  else if (comparison->n_rounded + comparison->n_undecided > 0)
    add_inexact (report, comparison);
}

void
cls_detect_wrong_results (ClsReport *report)
{
  for (guint i = 0; i < report->comparisons->len; i++)
    judge (report, report->comparisons->pdata[i]);
}
