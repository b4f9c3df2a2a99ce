#include "cls-launch-panel.h"

#include "cls-finding-card.h"
#include "cls-widgets.h"

#include <glib/gi18n.h>

#define MAX_FINDINGS 50

struct _ClsLaunchPanel
{
  AdwBin parent;
  ClsCapture *capture;
  GtkStringList *labels; /* a row for each launch */
  GtkLabel *heading, *ending, *output;
  GtkBox *findings;
};

G_DEFINE_FINAL_TYPE (ClsLaunchPanel, cls_launch_panel, ADW_TYPE_BIN)

static const struct
{
  const char *icon, *style, *word;
} verdicts[] = {
  [CLS_MARK_PASS] = { "emblem-ok-symbolic", "success", N_ ("no errors") },
  [CLS_MARK_WARNING] = { "dialog-warning-symbolic", "warning", N_ ("warnings") },
  [CLS_MARK_FAIL] = { "dialog-error-symbolic", "error", N_ ("fails") },
  [CLS_MARK_UNCHECKED] = { "dialog-question-symbolic", "dim-label", N_ ("not fully checked") },
};

static char *
describe (const ClsCapturedLaunch *launch)
{
  g_autofree char *global = cls_range_to_string (&launch->global);
  GString *text = g_string_new (NULL);

  g_string_printf (text, _ ("%s · %s work-items"), _ (verdicts[launch->verdict].word), global);
  if (launch->count > 1)
    g_string_append_printf (text, _ (" · %zu times"), (gsize) launch->count);
  return g_string_free (text, FALSE);
}

static void
on_bind (ClsLaunchPanel *self, GtkListItem *item)
{
  const ClsCapturedLaunch *launch = cls_capture_get_launch (self->capture, gtk_list_item_get_position (item));
  g_autofree char *title = g_strdup_printf ("%zu. %s", (gsize) launch->number, launch->kernel);
  g_autofree char *description = describe (launch);
  GtkWidget *icon = gtk_image_new_from_icon_name (verdicts[launch->verdict].icon);
  GtkGrid *row = g_object_new (GTK_TYPE_GRID, "column-spacing", 9, "margin-top", 6, "margin-bottom", 6, NULL);

  gtk_widget_add_css_class (icon, verdicts[launch->verdict].style);
  gtk_grid_attach (row, icon, 0, 0, 1, 2);
  gtk_grid_attach (row, cls_line_label_new (title, "heading"), 1, 0, 1, 1);
  gtk_grid_attach (row, cls_line_label_new (description, "caption dim-label"), 1, 1, 1, 1);
  gtk_list_item_set_child (item, GTK_WIDGET (row));
  gtk_list_item_set_activatable (item, launch->case_path != NULL);
}

static void
on_activated (ClsLaunchPanel *self, guint position)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.open-launch", "i", position);
}

static GtkWidget *
make_card (const ClsCapture *capture, const ClsFinding *finding)
{
  const ClsCapturedLaunch *launch =
      finding->launch >= 0 ? cls_capture_get_launch (capture, finding->launch) : NULL;
  GtkWidget *card = cls_finding_card_new (finding);

  gtk_widget_add_css_class (card, finding->follows ? "follows" : "card");
  gtk_widget_add_css_class (card, "finding");
  /* The line may be one of the host program's. */
  if (finding->file != NULL && !finding->follows)
    gtk_box_insert_child_after (GTK_BOX (card), cls_line_label_new (finding->file, "caption dim-label"),
                                gtk_widget_get_first_child (card));
  if (launch != NULL && launch->case_path != NULL && !finding->follows)
    {
      g_autofree char *label = g_strdup_printf (_ ("Inspect Launch %zu"), (gsize) launch->number);
      GtkWidget *button = cls_action_button_new (label, "win.open-launch", finding->launch);

      gtk_widget_set_halign (button, GTK_ALIGN_START);
      gtk_box_append (GTK_BOX (card), button);
    }
  return card;
}

static char *
dup_heading (const ClsReport *report)
{
  guint n_errors = cls_report_count (report, CLS_SEVERITY_ERROR);

  if (n_errors > 0)
    return g_strdup_printf (ngettext ("%u Error", "%u Errors", n_errors), n_errors);
  if (cls_report_get_verdict (report) == CLS_VERDICT_INCOMPLETE)
    return g_strdup (report->has_program_failed ? _ ("Incomplete: The Program Failed")
                                                : _ ("Incomplete: Not All Was Checked"));
  return g_strdup (cls_report_get_result (report) == CLS_RESULT_RIGHT
                       ? _ ("No Errors, and the Result Is Right")
                       : _ ("No Errors, but the Result Was Not Checked"));
}

void
cls_launch_panel_show (ClsLaunchPanel *self, const ClsCapture *capture, const char *output)
{
  g_autofree char *heading = dup_heading (capture->report);
  g_autofree char *ending = g_strdup_printf ("%s\n%s", capture->command, capture->ending);
  g_autofree const char **labels = g_new0 (const char *, capture->launches->len + 1);

  gtk_string_list_splice (self->labels, 0, g_list_model_get_n_items (G_LIST_MODEL (self->labels)), NULL);
  g_clear_pointer (&self->capture, cls_capture_unref);
  self->capture = cls_capture_ref (capture);
  for (guint i = 0; i < capture->launches->len; i++)
    labels[i] = cls_capture_get_launch (capture, i)->label;
  gtk_string_list_splice (self->labels, 0, 0, labels);

  cls_label_show (self->heading, heading);
  cls_label_show (self->ending, ending);
  cls_label_show (self->output, output != NULL && output[0] != '\0' ? output : _ ("It printed nothing."));
  cls_box_remove_all (self->findings);
  for (guint i = 0; i < MIN (capture->report->findings->len, MAX_FINDINGS); i++)
    gtk_box_append (self->findings, make_card (capture, cls_report_get_finding (capture->report, i)));
  if (capture->report->findings->len > MAX_FINDINGS)
    gtk_box_append (self->findings,
                    cls_label_new (_ ("There are more: open a launch to see its own."), "dim-label"));
}

static void
cls_launch_panel_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), CLS_TYPE_LAUNCH_PANEL);
  G_OBJECT_CLASS (cls_launch_panel_parent_class)->dispose (object);
  g_clear_pointer (&CLS_LAUNCH_PANEL (object)->capture, cls_capture_unref);
}

static void
cls_launch_panel_class_init (ClsLaunchPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = cls_launch_panel_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/clscope/Clscope/pages/cls-launch-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, ClsLaunchPanel, labels);
  gtk_widget_class_bind_template_child (widget_class, ClsLaunchPanel, heading);
  gtk_widget_class_bind_template_child (widget_class, ClsLaunchPanel, ending);
  gtk_widget_class_bind_template_child (widget_class, ClsLaunchPanel, output);
  gtk_widget_class_bind_template_child (widget_class, ClsLaunchPanel, findings);
  gtk_widget_class_bind_template_callback (widget_class, on_bind);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
}

static void
cls_launch_panel_init (ClsLaunchPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
