/* The capture itself, and its index: the JSON of a report, with the launches added. */
#include "cls-review.h"

#include "cls-file.h"

#include <json-glib/json-glib.h>

#define MAX_OUTPUT_BYTES ((gsize) 64 * 1024)
#define MAX_LISTED 40

static const char *const verdict_names[] = { "pass", "warning", "fail", "unchecked" };

static void
free_launch (gpointer data)
{
  ClsCapturedLaunch *launch = data;

  g_free (launch->label);
  g_free (launch->kernel);
  g_free (launch->case_path);
  g_free (launch);
}

ClsCapture *
cls_capture_new (const char *folder, const ClsDevice *device)
{
  ClsCapture *self = g_atomic_rc_box_new0 (ClsCapture);

  self->folder = g_canonicalize_filename (folder, NULL);
  self->launches = g_ptr_array_new_with_free_func (free_launch);
  self->report = cls_report_new (device);
  return self;
}

ClsCapture *
cls_capture_ref (const ClsCapture *self)
{
  return g_atomic_rc_box_acquire ((ClsCapture *) self);
}

static void
clear_capture (gpointer data)
{
  ClsCapture *self = data;

  g_free (self->folder);
  g_free (self->command);
  g_free (self->ending);
  g_free (self->device);
  g_ptr_array_unref (self->launches);
  cls_report_unref (self->report);
}

void
cls_capture_unref (ClsCapture *self)
{
  g_atomic_rc_box_release_full (self, clear_capture);
}

const ClsCapturedLaunch *
cls_capture_get_launch (const ClsCapture *self, guint index)
{
  return self->launches->pdata[index];
}

char *
cls_capture_dup_output (const char *folder)
{
  g_autofree char *path = cls_recording_locate (folder, CLS_RECORDING_OUTPUT);
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);
  const gsize size = file != NULL ? g_mapped_file_get_length (file) : 0, kept = MIN (size, MAX_OUTPUT_BYTES);

  return size > 0 ? g_utf8_make_valid (g_mapped_file_get_contents (file) + size - kept, (gssize) kept) : NULL;
}

static void
write_range (JsonObject *object, const char *name, const ClsRange *range)
{
  JsonArray *sizes = range->dimensions > 0 ? json_array_new () : NULL;

  for (guint i = 0; i < range->dimensions; i++)
    json_array_add_int_element (sizes, (gint64) range->size[i]);
  if (sizes != NULL)
    json_object_set_array_member (object, name, sizes);
}

static JsonObject *
write_launch (const ClsCapturedLaunch *launch)
{
  g_autofree char *file = launch->case_path != NULL ? g_path_get_basename (launch->case_path) : NULL;
  JsonObject *object = json_object_new ();

  json_object_set_string_member (object, "label", launch->label);
  json_object_set_string_member (object, "kernel", launch->kernel);
  if (file != NULL)
    json_object_set_string_member (object, "case", file);
  write_range (object, "global", &launch->global);
  write_range (object, "local", &launch->local);
  json_object_set_int_member (object, "number", (gint64) launch->number);
  json_object_set_int_member (object, "count", (gint64) launch->count);
  json_object_set_int_member (object, "checked", (gint64) launch->n_checked);
  json_object_set_string_member (object, "verdict", verdict_names[launch->verdict]);
  return object;
}

char *
cls_capture_to_json (const ClsCapture *self)
{
  g_autoptr (JsonObject) root = cls_report_to_json_object (self->report);
  JsonObject *program = json_object_new ();
  JsonArray *launches = json_array_new ();

  json_object_set_string_member (program, "command", self->command);
  json_object_set_string_member (program, "ending", self->ending);
  if (self->device != NULL)
    json_object_set_string_member (program, "device", self->device);
  json_object_set_int_member (program, "launches", (gint64) self->n_launches);
  for (guint i = 0; i < self->launches->len; i++)
    json_array_add_object_element (launches, write_launch (cls_capture_get_launch (self, i)));

  json_object_set_object_member (root, "program", program);
  json_object_set_array_member (root, "launches", launches);
  return cls_json_to_text (root);
}

gboolean
cls_capture_save (const ClsCapture *self, GError **error)
{
  g_autofree char *path = g_build_filename (self->folder, CLS_CAPTURE_INDEX_NAME, NULL);
  g_autofree char *json = cls_capture_to_json (self), *text = g_strconcat (json, "\n", NULL);

  return cls_file_write_text (path, text, error);
}

static void
list_launch (GString *text, const ClsCapturedLaunch *launch, guint place)
{
  g_autofree char *file =
      launch->case_path != NULL ? g_path_get_basename (launch->case_path) : g_strdup (launch->kernel);
  g_autofree char *global = cls_range_to_string (&launch->global);

  g_string_append_printf (text, "  %-9s  %s", verdict_names[launch->verdict], file);
  if (launch->global.dimensions > 0)
    g_string_append_printf (text, ", global %s", global);
  if (launch->count > 1)
    g_string_append_printf (text, ", %" G_GUINT64_FORMAT " times", launch->count);
  else if (launch->number != place + 1)
    g_string_append_printf (text, ", launch %" G_GUINT64_FORMAT, launch->number);
  g_string_append_c (text, '\n');
}

char *
cls_capture_list_launches (const ClsCapture *self)
{
  g_autofree char *folder = g_filename_display_name (self->folder);
  GString *text = g_string_new (NULL);
  guint n_hidden = 0;

  g_string_printf (text, "%s It made %" G_GUINT64_FORMAT " %s, captured in %s\n", self->ending,
                   self->n_launches, self->n_launches == 1 ? "launch" : "launches", folder);
  for (guint i = 0; i < self->launches->len; i++)
    if (i < MAX_LISTED || cls_capture_get_launch (self, i)->verdict != CLS_MARK_PASS)
      list_launch (text, cls_capture_get_launch (self, i), i);
    else
      n_hidden++;
  if (n_hidden > 0)
    g_string_append_printf (text, "  and %u more that pass\n", n_hidden);
  return g_string_free (text, FALSE);
}

/* Reading forgives a member that is missing or of another type. */

static JsonNode *
find_member (JsonNode *object, const char *name)
{
  return object != NULL && JSON_NODE_HOLDS_OBJECT (object)
             ? json_object_get_member (json_node_get_object (object), name)
             : NULL;
}

static gboolean
holds (JsonNode *node, GType type)
{
  return node != NULL && JSON_NODE_HOLDS_VALUE (node) && json_node_get_value_type (node) == type;
}

static const char *
read_string (JsonNode *object, const char *name, const char *otherwise)
{
  JsonNode *node = find_member (object, name);

  return holds (node, G_TYPE_STRING) ? json_node_get_string (node) : otherwise;
}

static gint64
read_integer (JsonNode *object, const char *name)
{
  JsonNode *node = find_member (object, name);

  return holds (node, G_TYPE_INT64) ? json_node_get_int (node) : 0;
}

static gboolean
read_flag (JsonNode *object, const char *name)
{
  JsonNode *node = find_member (object, name);

  return holds (node, G_TYPE_BOOLEAN) && json_node_get_boolean (node);
}

/* NULL past the end. */
static JsonNode *
read_element (JsonNode *object, const char *name, guint index)
{
  JsonNode *node = find_member (object, name);
  JsonArray *array = node != NULL && JSON_NODE_HOLDS_ARRAY (node) ? json_node_get_array (node) : NULL;

  return array != NULL && index < json_array_get_length (array) ? json_array_get_element (array, index)
                                                                : NULL;
}

/* Returns how many there were. */
static guint
read_sizes (JsonNode *object, const char *name, gsize sizes[3])
{
  guint i = 0;

  for (; i < 3 && holds (read_element (object, name, i), G_TYPE_INT64); i++)
    sizes[i] = json_node_get_int (read_element (object, name, i));
  return i;
}

static ClsCapturedLaunch *
read_launch (const ClsCapture *self, JsonNode *object)
{
  ClsCapturedLaunch *launch = g_new0 (ClsCapturedLaunch, 1);
  const char *file = read_string (object, "case", NULL);

  launch->label = g_strdup (read_string (object, "label", ""));
  launch->kernel = g_strdup (read_string (object, "kernel", ""));
  launch->case_path = file != NULL ? g_build_filename (self->folder, file, NULL) : NULL;
  launch->global.dimensions = read_sizes (object, "global", launch->global.size);
  launch->local.dimensions = read_sizes (object, "local", launch->local.size);
  launch->number = read_integer (object, "number");
  launch->count = read_integer (object, "count");
  launch->n_checked = read_integer (object, "checked");
  while (launch->verdict < CLS_MARK_UNCHECKED
         && !g_str_equal (verdict_names[launch->verdict], read_string (object, "verdict", "")))
    launch->verdict++;
  return launch;
}

static void
read_names (JsonNode *object, ClsFinding *finding)
{
  for (ClsKind kind = 0; kind < CLS_N_KINDS; kind++)
    if (g_str_equal (cls_kind_get_name (kind), read_string (object, "kind", "")))
      finding->kind = kind;
  for (ClsSeverity severity = 0; severity <= CLS_SEVERITY_NOTE; severity++)
    if (g_str_equal (cls_severity_get_name (severity), read_string (object, "severity", "")))
      finding->severity = severity;
  for (ClsCause cause = CLS_CAUSE_NONE + 1; cause < CLS_N_CAUSES; cause++)
    if (g_str_equal (cls_cause_get_name (cause), read_string (object, "cause", "")))
      finding->cause = cause;
}

static ClsFinding *
read_finding (const ClsCapture *self, JsonNode *object)
{
  ClsFinding *finding =
      cls_finding_new (CLS_KIND_UNTRACED, CLS_SEVERITY_WARNING, "%s", read_string (object, "message", ""));

  read_names (object, finding);
  finding->count = read_integer (object, "count");
  finding->launch_label = g_strdup (read_string (object, "launch", NULL));
  finding->buffer_name = g_strdup (read_string (object, "buffer", NULL));
  finding->has_index = find_member (object, "index") != NULL;
  finding->index = read_integer (object, "index");
  finding->file = g_strdup (read_string (object, "file", NULL));
  finding->line = (int) read_integer (object, "line");
  finding->other_file = g_strdup (read_string (object, "other_file", NULL));
  finding->other_line = (int) read_integer (object, "other_line");
  finding->has_other_work_item = read_sizes (object, "other_work_item", finding->other_work_item.id) > 0;
  finding->has_work_item = read_sizes (object, "work_item", finding->work_item.id) > 0;
  finding->fix = g_strdup (read_string (object, "fix", NULL));
  finding->fix_tried = read_flag (object, "fix_tried");
  finding->follows = read_flag (object, "follows");
  finding->diff = g_strdup (read_string (object, "diff", NULL));

  for (guint i = 0; i < self->launches->len; i++)
    if (g_strcmp0 (cls_capture_get_launch (self, i)->label, finding->launch_label) == 0)
      finding->launch = (int) i;
  return finding;
}

static char *
find_folder (const char *path)
{
  g_autofree char *name = g_path_get_basename (path);

  return g_str_equal (name, CLS_CAPTURE_INDEX_NAME) ? g_path_get_dirname (path) : g_strdup (path);
}

gboolean
cls_path_is_capture (const char *path)
{
  g_autofree char *folder = find_folder (path),
                  *index = g_build_filename (folder, CLS_CAPTURE_INDEX_NAME, NULL);

  return g_file_test (index, G_FILE_TEST_IS_REGULAR);
}

ClsCapture *
cls_capture_load (const char *path, GError **error)
{
  g_autofree char *folder = find_folder (path),
                  *index = g_build_filename (folder, CLS_CAPTURE_INDEX_NAME, NULL);
  g_autoptr (JsonParser) parser = json_parser_new_immutable ();
  JsonNode *root, *program, *element;

  if (!json_parser_load_from_file (parser, index, error))
    return NULL;
  root = json_parser_get_root (parser);
  if ((program = find_member (root, "program")) == NULL || read_integer (root, "format") != 1)
    {
      cls_fail (error, CLS_ERROR_INVALID, "%s is no capture's index, or is from a newer clscope", index);
      return NULL;
    }

  ClsCapture *self = cls_capture_new (folder, NULL);
  self->command = g_strdup (read_string (program, "command", ""));
  self->ending = g_strdup (read_string (program, "ending", ""));
  self->device = g_strdup (read_string (program, "device", NULL));
  self->n_launches = read_integer (program, "launches");
  self->report->has_program_failed = cls_recorded_program_has_failed (folder);
  for (ClsResult result = CLS_RESULT_WRONG; result != CLS_RESULT_NOT_COMPARED; result--)
    if (result != CLS_RESULT_UNDECIDED
        && g_str_equal (cls_result_get_name (result), read_string (root, "result", "")))
      self->report->gathered_result = result;
  for (guint i = 0; (element = read_element (root, "launches", i)) != NULL; i++)
    g_ptr_array_add (self->launches, read_launch (self, element));
  for (guint i = 0; (element = read_element (root, "findings", i)) != NULL; i++)
    g_ptr_array_add (self->report->findings, read_finding (self, element));
  return self;
}
