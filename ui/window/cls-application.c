#include "cls-application.h"

#include "cls-config.h"
#include "cls-preferences.h"
#include "cls-shortcuts.h"
#include "cls-views.h"
#include "cls-window.h"

#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>

#define APPLICATION_ID "org.clscope.Clscope"

struct _ClsApplication
{
  AdwApplication parent;
  char *device, *lesson;
  GStrv paths;
};

G_DEFINE_FINAL_TYPE (ClsApplication, cls_application, ADW_TYPE_APPLICATION)

static void
on_about (G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer application)
{
  adw_show_about_window (
      gtk_application_get_active_window (application), "application-name", "clscope", "application-icon",
      APPLICATION_ID, "version", CLS_VERSION, "license-type", GTK_LICENSE_MIT_X11, "comments",
      _ ("Traces OpenCL kernels on the real device, and shows the bug on its cell and its line."), NULL);
}

static void
on_shortcuts (G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer application)
{
  cls_shortcuts_show (gtk_application_get_active_window (application));
}

static void
on_style_changed (GSimpleAction *action, GVariant *state, G_GNUC_UNUSED gpointer application)
{
  g_autoptr (GSettings) settings = cls_preferences_open ();
  const char *style = g_variant_get_string (state, NULL);

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      g_str_equal (style, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                                      : g_str_equal (style, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                                     : ADW_COLOR_SCHEME_DEFAULT);
  g_simple_action_set_state (action, state);
  g_settings_set_value (settings, "style", state);
}

static void
cls_application_startup (GApplication *application)
{
  static const GActionEntry entries[] = {
    { .name = "about", .activate = on_about },
    { .name = "shortcuts", .activate = on_shortcuts },
    { .name = "style", .parameter_type = "s", .state = "'system'", .change_state = on_style_changed },
  };
  g_autoptr (GSettings) settings = cls_preferences_open ();
  g_autoptr (GVariant) style = g_settings_get_value (settings, "style");

  G_APPLICATION_CLASS (cls_application_parent_class)->startup (application);
  gtk_source_init ();
  cls_views_init ();
  gtk_window_set_default_icon_name (APPLICATION_ID);
  g_action_map_add_action_entries (G_ACTION_MAP (application), entries, G_N_ELEMENTS (entries), application);
  cls_shortcuts_install (GTK_APPLICATION (application));
  g_action_group_change_action_state (G_ACTION_GROUP (application), "style", style);
}

static void
cls_application_activate (GApplication *application)
{
  ClsApplication *self = CLS_APPLICATION (application);
  ClsWindow *window = cls_window_new (GTK_APPLICATION (self), self->device);

  if (self->lesson != NULL)
    cls_window_open_lesson (window, self->lesson);
  else
    cls_window_open (window,
                     self->paths != NULL ? (const char *const *) self->paths : (const char *[]){ NULL });
  gtk_window_present (GTK_WINDOW (window));
}

static void
cls_application_shutdown (GApplication *application)
{
  cls_jobs_wait ();
  G_APPLICATION_CLASS (cls_application_parent_class)->shutdown (application);
}

static int
cls_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  ClsApplication *self = CLS_APPLICATION (application);

  if (g_variant_dict_contains (options, "version"))
    {
      g_print ("clscope %s\n", CLS_VERSION);
      return 0;
    }
  g_variant_dict_lookup (options, "device", "s", &self->device);
  g_variant_dict_lookup (options, "lesson", "s", &self->lesson);
  g_variant_dict_lookup (options, G_OPTION_REMAINING, "^aay", &self->paths);
  if (self->lesson != NULL && cls_lessons_find (self->lesson, NULL) == NULL)
    {
      g_printerr (_ ("clscope: there is no lesson \"%s\". \"clscope-cli lessons\" lists them\n"),
                  self->lesson);
      return 2;
    }
  return -1;
}

ClsApplication *
cls_application_new (void)
{
  return g_object_new (CLS_TYPE_APPLICATION, "application-id", APPLICATION_ID, "flags",
                       G_APPLICATION_NON_UNIQUE, NULL);
}

static void
cls_application_finalize (GObject *object)
{
  g_free (CLS_APPLICATION (object)->device);
  g_free (CLS_APPLICATION (object)->lesson);
  g_strfreev (CLS_APPLICATION (object)->paths);
  G_OBJECT_CLASS (cls_application_parent_class)->finalize (object);
}

static void
cls_application_class_init (ClsApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = cls_application_finalize;
  application_class->startup = cls_application_startup;
  application_class->activate = cls_application_activate;
  application_class->shutdown = cls_application_shutdown;
  application_class->handle_local_options = cls_application_handle_local_options;
}

static void
cls_application_init (ClsApplication *self)
{
  static const GOptionEntry options[] = {
    { "lesson", 0, 0, G_OPTION_ARG_STRING, NULL, N_ ("Open a lesson"), N_ ("NAME") },
    { "device", 0, 0, G_OPTION_ARG_STRING, NULL, N_ ("Use this device: its index, or part of its name"),
      N_ ("DEVICE") },
    { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_ ("[FILE…]") },
    G_OPTION_ENTRY_NULL,
  };

  g_application_add_main_option_entries (G_APPLICATION (self), options);
  g_application_set_option_context_summary (
      G_APPLICATION (self),
      _ ("Inspect an OpenCL kernel. FILE is a case, a kernel, a capture, or one or two matrices."));
}
