#include "cls-subject.h"

#include <math.h>
#include <string.h>

/* The launch's -D options as definitions, and the files that its source includes. */
static char *
dup_appendix (const ClsSubject *self)
{
  g_auto (GStrv) words =
      g_strsplit_set (self->launch->options != NULL ? self->launch->options : "", " \t", -1);
  GString *appendix = g_string_new (NULL);

  if (self->result->program != NULL && self->result->program->files != NULL)
    {
      g_autoptr (GList) paths =
          g_list_sort (g_hash_table_get_keys (self->result->program->files), (GCompareFunc) strcmp);

      for (const GList *path = paths; path != NULL; path = path->next)
        if (!g_str_equal (path->data, self->path))
          g_string_append_printf (appendix, "%s\n",
                                  (char *) g_hash_table_lookup (self->result->program->files, path->data));
    }

  for (guint i = 0; words[i] != NULL; i++)
    if (g_str_has_prefix (words[i], "-D"))
      {
        const char *definition = words[i][2] == '\0' && words[i + 1] != NULL ? words[i + 1] : words[i] + 2;
        const char *equals = strchrnul (definition, '=');

        g_string_append_printf (appendix, "#define %.*s %s\n", (int) (equals - definition), definition,
                                *equals != '\0' ? equals + 1 : "1");
      }
  return g_string_free (appendix, FALSE);
}

static void
find_reached (ClsSubject *self)
{
  for (guint i = 0; self->function != NULL && i < self->outline->functions->len; i++)
    {
      const ClsFunction *function = self->outline->functions->pdata[i];

      if (function == self->function
          || cls_subject_uses (self, cls_token (self->outline, function->name)->text))
        g_hash_table_add (self->reached, (gpointer) function);
    }
}

static void
add_size (ClsSubject *self, const char *text, ClsSpan span, const ClsVariable *variable)
{
  ClsSize size = { .variable = variable };

  if (!cls_subject_evaluate (self, span, &size.value) || size.value < 1)
    return;
  size.text = g_strdup (text);
  g_array_append_val (self->sizes, size);
}

static void
find_sizes (ClsSubject *self)
{
  const ClsOutline *outline = self->outline;

  for (guint i = 0; i < outline->variables->len; i++)
    {
      const ClsVariable *variable = outline->variables->pdata[i];

      if (g_hash_table_contains (self->reached, variable->function))
        add_size (self, variable->name, (ClsSpan){ variable->token, variable->token }, variable);
    }
  for (guint i = 0; i < outline->macros->len; i++)
    {
      const ClsMacro *macro = outline->macros->pdata[i];

      if (!macro->takes_arguments && cls_outline_find_macro (outline, macro->name) == macro)
        add_size (self, macro->name, macro->body, NULL);
    }
}

static void
clear_size (gpointer size)
{
  g_free (((ClsSize *) size)->text);
}

ClsSubject *
cls_subject_new (const ClsRun *run, guint launch)
{
  ClsSubject *self = g_new0 (ClsSubject, 1);
  g_autofree char *appendix = NULL;
  const ClsSource *source;

  self->run = run;
  self->index = launch;
  self->launch = cls_case_get_launch (run->kase, launch);
  self->result = &run->launches[launch];
  source = cls_case_get_source (run->kase, self->launch->source);
  self->path = source->path;
  appendix = dup_appendix (self);
  self->outline = cls_outline_new (source->text, appendix);
  self->function = cls_outline_find_function (self->outline, self->launch->kernel);
  self->reached = g_hash_table_new (NULL, NULL);
  self->sizes = g_array_new (FALSE, FALSE, sizeof (ClsSize));
  g_array_set_clear_func (self->sizes, clear_size);
  find_reached (self);
  find_sizes (self);
  return self;
}

void
cls_subject_free (ClsSubject *self)
{
  g_array_unref (self->sizes);
  g_hash_table_unref (self->reached);
  cls_outline_free (self->outline);
  g_free (self);
}

gsize
cls_subject_get_group_size (const ClsSubject *self, guint dimension)
{
  const ClsRange *local = self->launch->local.dimensions > 0 ? &self->launch->local : &self->result->local;

  return MAX (1, cls_range_get (local, dimension));
}

const ClsArgument *
cls_subject_get_argument (const ClsSubject *self, guint place)
{
  const GArray *arguments = self->launch->arguments;

  return place < arguments->len ? &g_array_index (arguments, ClsArgument, place) : NULL;
}

const ClsParameter *
cls_subject_get_parameter (const ClsSubject *self, guint place)
{
  const ClsKernel *kernel = self->result->kernel;

  return kernel != NULL && place < kernel->parameters->len
             ? &g_array_index (kernel->parameters, ClsParameter, place)
             : NULL;
}

const ClsBuffer *
cls_subject_get_buffer (const ClsSubject *self, guint place)
{
  const ClsArgument *argument = cls_subject_get_argument (self, place);

  if (argument == NULL || argument->kind != CLS_ARGUMENT_BUFFER)
    return NULL;
  return cls_case_get_buffer (self->run->kase, argument->buffer);
}

gboolean
cls_subject_get_count (const ClsSubject *self, guint place, gint64 *value)
{
  const ClsArgument *argument = cls_subject_get_argument (self, place);

  if (argument == NULL
      || (argument->kind != CLS_ARGUMENT_NUMBER
          && (argument->kind != CLS_ARGUMENT_SCALAR || cls_type_is_float (argument->type)))
      || argument->value != floorl (argument->value) || fabsl (argument->value) > G_MAXINT32)
    return FALSE;
  *value = argument->value;
  return TRUE;
}

gboolean
cls_subject_has_shape (const ClsSubject *self, gint64 a, gint64 b)
{
  for (guint i = 0; i < self->launch->arguments->len; i++)
    {
      const ClsBuffer *buffer = cls_subject_get_buffer (self, i);
      gint64 rows = buffer != NULL ? buffer->layout.rows : 0,
             columns = buffer != NULL ? buffer->layout.columns : 0;

      if (MIN (rows, columns) > 1 && MIN (rows, columns) == MIN (a, b) && MAX (rows, columns) == MAX (a, b))
        return TRUE;
    }
  return FALSE;
}

gboolean
cls_subject_uses (const ClsSubject *self, const char *words)
{
  return self->function != NULL
         && cls_span_reaches (self->outline, cls_span_inside (self->outline, self->function->body), words);
}

gboolean
cls_subject_runs (const ClsSubject *self, int token)
{
  const ClsToken *found = cls_token (self->outline, token);

  if (found->end > self->outline->own_length || found->function == NULL)
    return FALSE;
  if (found->macro != NULL)
    return cls_subject_uses (self, found->macro->name);
  return found->statement != NULL && g_hash_table_contains (self->reached, found->function);
}

const ClsSite *
cls_subject_get_site (const ClsSubject *self, guint site)
{
  return cls_program_get_site (self->result->program, site);
}

ClsSpan
cls_subject_find_site (const ClsSubject *self, guint site)
{
  const ClsSite *found = cls_program_get_site (self->result->program, site);

  if (g_strcmp0 (found->location.file, self->path) != 0 || found->text == NULL)
    return (ClsSpan){ 0 };
  return cls_outline_find_access (self->outline, found->location.line, found->text,
                                  found->kind == CLS_SITE_WRITE || found->is_update);
}

const ClsVariable *
cls_subject_find_object (const ClsSubject *self, int object)
{
  const ClsObject *found = object >= 0 ? cls_program_get_object (self->result->program, object) : NULL;

  if (found != NULL && found->parameter >= 0)
    return cls_outline_find_parameter (self->outline, self->function, found->parameter);
  for (guint i = 0; found != NULL && i < self->outline->variables->len; i++)
    {
      const ClsVariable *variable = self->outline->variables->pdata[i];

      if (g_str_equal (variable->name, found->name)
          && g_hash_table_contains (self->reached, variable->function))
        return variable;
    }
  return NULL;
}

gboolean
cls_subject_is_integer (const ClsSubject *self, const ClsVariable *variable)
{
  ClsType type;
  guint lanes;

  return variable != NULL && !variable->is_pointer && !variable->is_array
         && cls_span_find (self->outline, variable->specifiers, "local __local") == 0
         && cls_outline_read_type (self->outline, variable->type, &type, &lanes) && lanes == 1
         && !cls_type_is_float (type);
}

gboolean
cls_subject_is_visible (const ClsSubject *self, const ClsVariable *variable, int at)
{
  const ClsMacro *macro = cls_token (self->outline, at)->macro;

  if (macro != NULL)
    at = macro->first_use;
  return variable == NULL
         || (at > MAX (variable->token, variable->value.last)
             && cls_outline_find_variable (self->outline, variable->name, at) == variable);
}

const char *
cls_subject_find_id (const ClsSubject *self, ClsVariableKind kind, guint dimension, int at)
{
  for (guint i = 0; i < self->outline->variables->len; i++)
    {
      const ClsVariable *variable = self->outline->variables->pdata[i];
      ClsVariableKind held_kind;
      guint held_dimension;

      if (cls_subject_is_visible (self, variable, at)
          && cls_subject_holds_id (self, variable, &held_kind, &held_dimension) && held_kind == kind
          && held_dimension == dimension)
        return variable->name;
    }
  return NULL;
}

const char *
cls_get_id_call (ClsVariableKind kind)
{
  return kind == CLS_VARIABLE_GLOBAL_ID  ? "get_global_id"
         : kind == CLS_VARIABLE_LOCAL_ID ? "get_local_id"
                                         : "get_group_id";
}

const char *
cls_get_size_call (ClsVariableKind kind)
{
  return kind == CLS_VARIABLE_GLOBAL_ID  ? "get_global_size"
         : kind == CLS_VARIABLE_LOCAL_ID ? "get_local_size"
                                         : "get_num_groups";
}

char *
cls_subject_name_id (const ClsSubject *self, ClsVariableKind kind, guint dimension, int at)
{
  const char *name = cls_subject_find_id (self, kind, dimension, at);

  return name != NULL ? g_strdup (name) : g_strdup_printf ("%s(%u)", cls_get_id_call (kind), dimension);
}
