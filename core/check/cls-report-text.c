/* A report as a compiler would print it: place, severity, message, and the source line. */
#include "cls-report.h"

#include "cls-text.h"

#define MAX_QUOTED_CHARACTERS 200
#define MAX_PLAIN_CELLS 16

#define BOLD "1"
#define FAINT "2"
#define RED "31"
#define GREEN "32"
#define YELLOW "33"

typedef struct
{
  GString *out;
  gboolean colour;
} Writer;

/* Sources come from strangers, and their control characters are not for the terminal. */
static void
append_harmless (GString *out, const char *text)
{
  for (; *text != '\0'; text++)
    g_string_append_c (out, g_ascii_iscntrl (*text) && *text != '\n' && *text != '\t' ? '?' : *text);
}

static void G_GNUC_PRINTF (3, 4) put (const Writer *writer, const char *style, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  if (writer->colour && style != NULL)
    g_string_append_printf (writer->out, "\033[%sm", style);
  append_harmless (writer->out, text);
  if (writer->colour && style != NULL)
    g_string_append (writer->out, "\033[0m");
}

static void
put_source_line (const Writer *writer, int line, const char *text)
{
  g_autofree char *shown = NULL;

  if (text == NULL)
    return;
  shown = g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), MAX_QUOTED_CHARACTERS));
  put (writer, FAINT, "%5d | ", line);
  put (writer, NULL, "%s%s\n", shown, strlen (shown) < strlen (text) ? "…" : "");
}

static void
put_diff (const Writer *writer, const char *diff)
{
  g_auto (GStrv) lines = g_strsplit (diff, "\n", -1);

  for (guint i = 0; lines[i] != NULL; i++)
    if (*lines[i] != '\0')
      {
        put (writer, *lines[i] == '+' ? GREEN : *lines[i] == '-' ? RED : FAINT, "      %s", lines[i]);
        put (writer, NULL, "\n");
      }
}

static void
put_heading (const Writer *writer, const ClsFinding *finding, gboolean names_launch)
{
  static const char *const styles[] = { BOLD ";" RED, BOLD ";35", BOLD ";36" };

  if (finding->file != NULL && finding->line > 0)
    put (writer, BOLD, "%s:%d: ", finding->file, finding->line);
  else if (finding->file != NULL)
    put (writer, BOLD, "%s: ", finding->file);
  put (writer, styles[finding->severity], "%s: ", cls_severity_get_name (finding->severity));
  put (writer, finding->follows ? NULL : BOLD, "%s%s",
       finding->follows && finding->severity != CLS_SEVERITY_NOTE ? "(as a result) " : "", finding->message);
  put (writer, FAINT, " [%s", cls_kind_get_name (finding->kind));
  if (names_launch && finding->launch_label != NULL)
    put (writer, FAINT, ", launch %s", finding->launch_label);
  if (finding->count > 1 && finding->offence != NULL)
    put (writer, FAINT, ", %s%" G_GUINT64_FORMAT " times",
         finding->offence->count_is_floor ? "at least " : "", finding->count);
  put (writer, FAINT, "]");
  put (writer, NULL, "\n");
}

static void
put_finding (const Writer *writer, const ClsFinding *finding, gboolean names_launch)
{
  gboolean has_other_line = finding->other_line > 0 && finding->other_line != finding->line;

  put_heading (writer, finding, names_launch);
  if (has_other_line && finding->other_line < finding->line)
    put_source_line (writer, finding->other_line, finding->other_source_line);
  put_source_line (writer, finding->line, finding->source_line);
  if (has_other_line && finding->other_line > finding->line)
    put_source_line (writer, finding->other_line, finding->other_source_line);
  if (finding->cause != CLS_CAUSE_NONE)
    {
      put (writer, BOLD, "  cause: ");
      put (writer, NULL, "%s\n", cls_cause_get_name (finding->cause));
    }
  if (finding->fix != NULL)
    {
      put (writer, BOLD ";" GREEN, finding->fix_tried ? "  fix (tried): " : "  fix: ");
      put (writer, NULL, "%s\n", finding->fix);
    }
  if (finding->diff != NULL)
    put_diff (writer, finding->diff);
}

static void
put_plain_result (const Writer *writer, const ClsReport *report, guint buffer)
{
  const ClsMatrix *matrix = report->plain->buffers[buffer].after;
  const ClsLayout *layout = cls_matrix_get_layout (matrix);
  char number[CLS_NUMBER_TEXT_SIZE];

  put (writer, NULL, "Tracing skips what is out of bounds. An untraced run left %s =",
       cls_case_get_buffer (report->run->kase, buffer)->name);
  for (gsize cell = 0; cell < MIN (layout->rows * layout->columns, MAX_PLAIN_CELLS); cell++)
    put (writer, NULL, "%s %s", cell > 0 && cell % layout->columns == 0 ? ";" : "",
         cls_type_format (cls_matrix_get_element_type (matrix),
                          cls_matrix_get (matrix, cell / layout->columns, cell % layout->columns), number));
  put (writer, NULL, "%s\n", layout->rows * layout->columns > MAX_PLAIN_CELLS ? " …" : "");
}

static const char *
describe_result (const ClsReport *report)
{
  switch (cls_report_get_result (report))
    {
    case CLS_RESULT_RIGHT:
      return "The result is as expected";
    case CLS_RESULT_WRONG:
      return "The result is wrong";
    case CLS_RESULT_UNDECIDED:
      return "The result could not be judged";
    default:
      if (report->run == NULL)
        return "The result was not checked: --expect says what it should be";
      return report->run->kase->expectations->len > 0
                 ? "The result was not checked"
                 : "The case has no [expect], so the result was not checked";
    }
}

static void
put_summary (const Writer *writer, const ClsReport *report)
{
  guint errors = cls_report_count (report, CLS_SEVERITY_ERROR),
        warnings = cls_report_count (report, CLS_SEVERITY_WARNING);

  if (errors > 0)
    put (writer, BOLD ";" RED, "%u error%s", errors, cls_plural (errors));
  else if (cls_report_get_verdict (report) == CLS_VERDICT_INCOMPLETE)
    put (writer, BOLD ";" YELLOW, "Incomplete: no errors in what was checked");
  else
    put (writer, cls_report_get_result (report) == CLS_RESULT_RIGHT ? BOLD ";" GREEN : BOLD, "No errors");
  if (warnings > 0)
    put (writer, NULL, ", %u warning%s", warnings, cls_plural (warnings));
  if (report->device != NULL)
    put (writer, NULL, " on %s", report->device->name);
  if (report->run != NULL && !report->run->is_traced)
    put (writer, NULL, ", without tracing");
  if (errors == 0 && report->has_program_failed)
    put (writer, NULL, ". The program failed, and nothing that was seen explains why");
  put (writer, NULL, ". %s.\n", describe_result (report));
}

char *
cls_report_to_text (const ClsReport *self, gboolean colour)
{
  const Writer writer = { g_string_new (NULL), colour };

  if (self->run != NULL && self->run->output != NULL)
    put (&writer, NULL, "%s%s", self->run->output, g_str_has_suffix (self->run->output, "\n") ? "" : "\n");
  for (guint i = 0; i < self->findings->len; i++)
    put_finding (&writer, cls_report_get_finding (self, i),
                 self->run == NULL || self->run->kase->launches->len > 1);
  for (guint i = 0; self->plain != NULL && self->run != NULL && i < self->run->kase->buffers->len; i++)
    if (!g_bytes_equal (cls_matrix_get_bytes (self->plain->buffers[i].after),
                        cls_matrix_get_bytes (self->run->buffers[i].after)))
      put_plain_result (&writer, self, i);
  put_summary (&writer, self);
  return g_string_free (writer.out, FALSE);
}
