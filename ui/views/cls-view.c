#include "cls-view.h"

#include "cls-signal.h"

typedef struct
{
  ClsInspection *inspection;
  GSignalGroup *inspection_signals, *selection_signals;
} ClsViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (ClsView, cls_view, ADW_TYPE_BIN)

enum
{
  PROP_INSPECTION = 1,
};

static guint message_signal;

ClsInspection *
cls_view_get_inspection (gpointer self)
{
  return ((ClsViewPrivate *) cls_view_get_instance_private (self))->inspection;
}

ClsSelection *
cls_view_get_selection (gpointer self)
{
  return cls_view_get_inspection (self) != NULL
             ? cls_inspection_get_selection (cls_view_get_inspection (self))
             : NULL;
}

void
cls_view_tell (gpointer widget, const char *text)
{
  GtkWidget *outermost = NULL;

  for (GtkWidget *ancestor = widget; ancestor != NULL; ancestor = gtk_widget_get_parent (ancestor))
    if (CLS_IS_VIEW (ancestor))
      outermost = ancestor;
  if (outermost != NULL)
    g_signal_emit (outermost, message_signal, 0, text);
}

static void
call (ClsView *self, void (*method) (ClsView *self))
{
  if (method != NULL)
    method (self);
}

static void
cls_view_set_property (GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                       G_GNUC_UNUSED GParamSpec *spec)
{
  ClsView *self = CLS_VIEW (object);
  ClsViewPrivate *priv = cls_view_get_instance_private (self);
  const ClsViewClass *klass = CLS_VIEW_GET_CLASS (self);

  if (!g_set_object (&priv->inspection, g_value_get_object (value)))
    return;

  g_signal_group_set_target (priv->inspection_signals, priv->inspection);
  g_signal_group_set_target (priv->selection_signals, cls_view_get_selection (self));
  if (priv->inspection == NULL)
    return;
  call (self, klass->attached);
  call (self, klass->changed);
  call (self, klass->footprint_changed);
  call (self, klass->stepped);
}

static void
cls_view_get_property (GObject *object, G_GNUC_UNUSED guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  g_value_set_object (value, cls_view_get_inspection (object));
}

static void
forward (GSignalGroup *signals, const char *name, void (*method) (ClsView *self), GObject *self)
{
  if (method != NULL)
    g_signal_group_connect_swapped (signals, name, G_CALLBACK (method), self);
}

static void
cls_view_constructed (GObject *object)
{
  ClsViewPrivate *priv = cls_view_get_instance_private (CLS_VIEW (object));
  const ClsViewClass *klass = CLS_VIEW_GET_CLASS (object);

  G_OBJECT_CLASS (cls_view_parent_class)->constructed (object);
  forward (priv->inspection_signals, "changed", klass->changed, object);
  forward (priv->inspection_signals, "footprint-changed", klass->footprint_changed, object);
  forward (priv->inspection_signals, "fetched", klass->fetched, object);
  forward (priv->selection_signals, "stepped", klass->stepped, object);
}

static void
cls_view_dispose (GObject *object)
{
  ClsViewPrivate *priv = cls_view_get_instance_private (CLS_VIEW (object));

  g_signal_group_set_target (priv->inspection_signals, NULL);
  g_signal_group_set_target (priv->selection_signals, NULL);
  G_OBJECT_CLASS (cls_view_parent_class)->dispose (object);
}

static void
cls_view_finalize (GObject *object)
{
  ClsViewPrivate *priv = cls_view_get_instance_private (CLS_VIEW (object));

  g_object_unref (priv->inspection_signals);
  g_object_unref (priv->selection_signals);
  g_clear_object (&priv->inspection);
  G_OBJECT_CLASS (cls_view_parent_class)->finalize (object);
}

static void
cls_view_class_init (ClsViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = cls_view_set_property;
  object_class->get_property = cls_view_get_property;
  object_class->constructed = cls_view_constructed;
  object_class->dispose = cls_view_dispose;
  object_class->finalize = cls_view_finalize;
  g_object_class_install_property (object_class, PROP_INSPECTION,
                                   g_param_spec_object ("inspection", NULL, NULL, CLS_TYPE_INSPECTION,
                                                        G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  message_signal = cls_signal_new (klass, "message", G_TYPE_STRING);

  /* A signal group looks up its signals in these classes. */
  g_type_class_ref (CLS_TYPE_INSPECTION);
  g_type_class_ref (CLS_TYPE_SELECTION);
}

static void
cls_view_init (ClsView *self)
{
  ClsViewPrivate *priv = cls_view_get_instance_private (self);

  priv->inspection_signals = g_signal_group_new (CLS_TYPE_INSPECTION);
  priv->selection_signals = g_signal_group_new (CLS_TYPE_SELECTION);
}

void
cls_widget_class_install_command (GtkWidgetClass *widget_class, const char *action,
                                  GtkWidgetActionActivateFunc activate, const char *keys)
{
  g_autoptr (GtkShortcut) shortcut =
      keys != NULL
          ? gtk_shortcut_new (gtk_shortcut_trigger_parse_string (keys), gtk_named_action_new (action))
          : NULL;

  gtk_widget_class_install_action (widget_class, action, NULL, activate);
  if (shortcut != NULL)
    gtk_widget_class_add_shortcut (widget_class, shortcut);
}
