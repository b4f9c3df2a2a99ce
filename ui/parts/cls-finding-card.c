#include "cls-finding-card.h"

#include "cls-widgets.h"

#include <glib/gi18n.h>

#define MAX_DIFF_LINES 8
#define BRIEF_LINES 3

static const struct
{
  const char *title, *meaning;
} kinds[CLS_N_KINDS] = {
  [CLS_KIND_BUILD_ERROR] = { N_ ("Build Error"), N_ ("The source does not compile.") },
  [CLS_KIND_UNKNOWN_KERNEL] = { N_ ("Unknown Kernel"),
                                N_ ("The source has no kernel of the launch’s name.") },
  [CLS_KIND_ARGUMENT_MISMATCH] = { N_ ("Argument Mismatch"),
                                   N_ ("What the host passes differs from the kernel’s parameter.") },
  [CLS_KIND_INVALID_LAUNCH] = { N_ ("Invalid Launch"),
                                N_ ("The device or the kernel refuses the launch’s sizes.") },
  [CLS_KIND_API_ERROR] = { N_ ("Failed OpenCL Call"),
                           N_ ("A call that the program made returned an error.") },
  [CLS_KIND_TIMEOUT] = { N_ ("Never Ended"), N_ ("The kernel ran for too long, and was stopped.") },
  [CLS_KIND_CRASH] = { N_ ("Crash"), N_ ("The driver died while it ran the kernel.") },
  [CLS_KIND_BARRIER_DIVERGENCE] = { N_ ("Divergent Barrier"), N_ ("A barrier waits for the whole work-group, "
                                                                  "but some work-items never reach it.") },
  [CLS_KIND_OUT_OF_BOUNDS] = { N_ ("Out of Bounds"), N_ ("An access falls outside its buffer or array.") },
  [CLS_KIND_ACCESS_VIOLATION] = { N_ ("Access Violation"),
                                  N_ ("A read-only buffer is written, or a write-only one read.") },
  [CLS_KIND_RACE] = { N_ ("Race"), N_ ("Two work-items touch one cell, one of them writing, and no barrier "
                                       "orders them.") },
  [CLS_KIND_UNINITIALIZED_READ] = { N_ ("Uninitialised Read"),
                                    N_ ("Memory is read that nothing has written.") },
  [CLS_KIND_PADDING_ACCESS] = { N_ ("Padding Touched"),
                                N_ ("An access lands in the spare cells that round the matrix up.") },
  [CLS_KIND_UNWRITTEN_OUTPUT] = { N_ ("Output Not Written"),
                                  N_ ("No work-item wrote these cells of the result.") },
  [CLS_KIND_WRONG_RESULT] = { N_ ("Wrong Result"),
                              N_ ("The result differs from what was expected, by more than rounding.") },
  [CLS_KIND_NOT_FINITE] = { N_ ("NaN or Infinity"),
                            N_ ("The kernel stored one, though its inputs held none.") },
  [CLS_KIND_UNTRACED] = { N_ ("Not Checked"),
                          N_ ("This part could not be traced or judged, so it may hold errors.") },
  [CLS_KIND_ROUNDING] = { N_ ("Rounding"), N_ ("The result is inexact, but within what its type allows.") },
  [CLS_KIND_PERFORMANCE] = { N_ ("Performance"), N_ ("An estimate from a model of a GPU.") },
};

static const char *const causes[CLS_N_CAUSES] = {
  [CLS_CAUSE_LAUNCH_DIMENSIONS] = N_ ("Wrong Launch Dimensions"),
  [CLS_CAUSE_LAUNCH_TOO_SMALL] = N_ ("Launch Too Small"),
  [CLS_CAUSE_MISSING_GUARD] = N_ ("Missing Guard"),
  [CLS_CAUSE_SWAPPED_DIMENSIONS] = N_ ("Swapped Dimensions"),
  [CLS_CAUSE_WRONG_STRIDE] = N_ ("Wrong Stride"),
  [CLS_CAUSE_PADDING_IGNORED] = N_ ("Padding Ignored"),
  [CLS_CAUSE_ORDER_MISMATCH] = N_ ("Rows and Columns Mixed Up"),
  [CLS_CAUSE_OFF_BY_ONE] = N_ ("Off by One"),
  [CLS_CAUSE_WRONG_ID] = N_ ("Wrong Id"),
  [CLS_CAUSE_BUFFER_TOO_SMALL] = N_ ("Buffer Too Small"),
  [CLS_CAUSE_GROUP_SIZE] = N_ ("Wrong Group Size"),
  [CLS_CAUSE_MISSING_BARRIER] = N_ ("Missing Barrier"),
  [CLS_CAUSE_CROSS_GROUP_SYNC] = N_ ("Groups Rely on Each Other"),
  [CLS_CAUSE_UNSYNCHRONIZED_UPDATE] = N_ ("Unsynchronised Update"),
  [CLS_CAUSE_CONDITIONAL_BARRIER] = N_ ("Conditional Barrier"),
  [CLS_CAUSE_MISSING_INITIALIZATION] = N_ ("Missing Initialisation"),
  [CLS_CAUSE_TYPE_MISMATCH] = N_ ("Type Mismatch"),
  [CLS_CAUSE_ARGUMENT_ORDER] = N_ ("Arguments Out of Order"),
  [CLS_CAUSE_ACCESS_FLAG] = N_ ("Wrong Access Flag"),
  [CLS_CAUSE_ADDRESS_SPACE] = N_ ("Wrong Address Space"),
  [CLS_CAUSE_PRECISION] = N_ ("Too Little Precision"),
  [CLS_CAUSE_ZERO_PIVOT] = N_ ("Zero Pivot"),
};

/* It tells the severity by shape as well as colour. */
static GtkWidget *
make_icon (ClsSeverity severity)
{
  static const char *const looks[][3] = {
    [CLS_SEVERITY_ERROR] = { "dialog-error-symbolic", "error", N_ ("Error") },
    [CLS_SEVERITY_WARNING] = { "dialog-warning-symbolic", "warning", N_ ("Warning") },
    [CLS_SEVERITY_NOTE] = { "dialog-information-symbolic", "accent", N_ ("Note") },
  };
  GtkWidget *icon = gtk_image_new_from_icon_name (looks[severity][0]);

  gtk_widget_add_css_class (icon, looks[severity][1]);
  cls_widget_set_accessible_label (icon, _ (looks[severity][2]));
  return icon;
}

static char *
describe_place (const ClsFinding *finding)
{
  if (finding->line > 0 && finding->other_line > 0 && finding->other_line != finding->line)
    return g_strdup_printf (_ ("lines %d and %d"), MIN (finding->line, finding->other_line),
                            MAX (finding->line, finding->other_line));
  return finding->line > 0 ? g_strdup_printf (_ ("line %d"), finding->line) : g_strdup (finding->buffer_name);
}

static GtkWidget *
make_heading (const ClsFinding *finding)
{
  gboolean names_cause = finding->cause != CLS_CAUSE_NONE && !finding->follows;
  GtkWidget *title =
      cls_label_new (_ (names_cause ? causes[finding->cause] : kinds[finding->kind].title), "heading");
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  g_autofree char *place = describe_place (finding);
  g_autofree char *tooltip =
      g_strdup_printf ("%s: %s", _ (kinds[finding->kind].title), _ (kinds[finding->kind].meaning));

  gtk_widget_set_hexpand (title, TRUE);
  gtk_widget_set_tooltip_text (GTK_WIDGET (box), tooltip);
  gtk_box_append (box, make_icon (finding->severity));
  gtk_box_append (box, title);
  gtk_box_append (box, cls_line_label_new (place, "dim-label caption"));
  return GTK_WIDGET (box);
}

/* The changed lines alone, without their indentation: the column is narrow. */
static GtkWidget *
make_diff (const char *diff)
{
  g_auto (GStrv) lines = g_strsplit (diff, "\n", -1);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  guint n_shown = 0;

  for (guint i = 0; lines[i] != NULL && n_shown <= MAX_DIFF_LINES; i++)
    {
      gboolean is_added = lines[i][0] == '+';
      g_autofree char *text = NULL;

      if ((!is_added && lines[i][0] != '-') || g_str_has_prefix (lines[i], "+++ ")
          || g_str_has_prefix (lines[i], "--- "))
        continue;
      text = g_strdup_printf ("%s %s", is_added ? "+" : "−", g_strchug (lines[i] + 1));
      gtk_box_append (GTK_BOX (box), n_shown++ == MAX_DIFF_LINES
                                         ? cls_label_new ("…", "code")
                                         : cls_label_new (text, is_added ? "code added" : "code removed"));
    }
  gtk_widget_add_css_class (box, "diff");
  gtk_widget_set_overflow (box, GTK_OVERFLOW_HIDDEN);
  return box;
}

GtkWidget *
cls_finding_card_new (const ClsFinding *finding)
{
  GtkBox *card = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, finding->follows ? 2 : 6));
  GtkWidget *message = cls_label_new (finding->message, finding->follows ? "caption" : NULL);

  gtk_box_append (card, make_heading (finding));
  gtk_box_append (card, message);
  if (finding->follows)
    return GTK_WIDGET (card);

  if (finding->fix != NULL)
    gtk_box_append (card, cls_label_new (finding->fix, "fix"));
  if (finding->diff != NULL)
    gtk_box_append (card, make_diff (finding->diff));
  if (finding->diff != NULL && !finding->fix_tried)
    gtk_box_append (
        card, cls_label_new (_ ("Not proven: no run has shown that the result is right with this change."),
                             "caption dim-label"));
  return GTK_WIDGET (card);
}

GtkWidget *
cls_finding_card_new_brief (const ClsFinding *finding)
{
  GtkBox *card = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 3));
  GtkWidget *message = cls_label_new (finding->message, "caption");
  g_autofree char *source = g_strdup (finding->source_line);

  gtk_label_set_lines (GTK_LABEL (message), BRIEF_LINES);
  gtk_label_set_ellipsize (GTK_LABEL (message), PANGO_ELLIPSIZE_END);
  gtk_box_append (card, make_heading (finding));
  if (source != NULL)
    gtk_box_append (card, cls_line_label_new (g_strstrip (source), "code"));
  gtk_box_append (card, message);
  gtk_widget_add_css_class (GTK_WIDGET (card), "brief-finding");
  return GTK_WIDGET (card);
}
