#include "cls-file-chooser.h"

typedef struct
{
  GtkWidget *widget;
  ClsFileChosen chosen;
  gpointer user_data;
} Request;

static void
on_response (GtkFileChooser *chooser, int response, Request *request)
{
  g_autoptr (GFile) file = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (chooser) : NULL;

  if (file != NULL && g_file_peek_path (file) != NULL && gtk_widget_get_realized (request->widget))
    request->chosen (request->user_data, g_file_peek_path (file));
  g_object_unref (request->widget);
  g_free (request);
  g_object_unref (chooser);
}

void
cls_choose_file (GtkWidget *widget, const ClsFileQuestion *question, ClsFileChosen chosen, gpointer user_data)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      question->title, GTK_WINDOW (gtk_widget_get_root (widget)), question->action, NULL, NULL);
  g_autoptr (GFile) folder = g_file_new_for_path (question->folder != NULL ? question->folder : ".");
  Request request = { g_object_ref (widget), chosen, user_data };

  gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (chooser), folder, NULL);
  if (question->name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), question->name);
  g_signal_connect (chooser, "response", G_CALLBACK (on_response), g_memdup2 (&request, sizeof request));
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}
