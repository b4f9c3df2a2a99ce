/* A report as JSON. Scripts rely on every name here: add, never change. */
#include "cls-report.h"

void
cls_work_item_set_json (const ClsWorkItem *work_item, JsonObject *json, const char *name)
{
  JsonArray *ids = json_array_new ();

  for (guint d = 0; d < 3; d++)
    json_array_add_int_element (ids, (gint64) work_item->id[d]);
  json_object_set_array_member (json, name, ids);
}

/* What does not apply is left out. */
static void
set_text (JsonObject *json, const char *name, const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  if (valid != NULL)
    json_object_set_string_member (json, name, valid);
}

static void
add_cell (JsonObject *json, const ClsReport *report, const ClsFinding *finding)
{
  gint64 row, column;

  json_object_set_int_member (json, "index", finding->index);
  if (report->run != NULL && finding->buffer >= 0
      && cls_layout_locate (&cls_case_get_buffer (report->run->kase, finding->buffer)->layout, finding->index,
                            &row, &column)
             != CLS_ZONE_OUTSIDE)
    {
      json_object_set_int_member (json, "row", row);
      json_object_set_int_member (json, "column", column);
    }
}

static JsonObject *
describe_finding (const ClsReport *report, const ClsFinding *finding)
{
  JsonObject *json = json_object_new ();

  set_text (json, "kind", cls_kind_get_name (finding->kind));
  set_text (json, "severity", cls_severity_get_name (finding->severity));
  set_text (json, "cause", finding->cause != CLS_CAUSE_NONE ? cls_cause_get_name (finding->cause) : NULL);
  set_text (json, "message", finding->message);
  set_text (json, "fix", finding->fix);
  if (finding->fix_tried)
    json_object_set_boolean_member (json, "fix_tried", TRUE);
  set_text (json, "diff", finding->diff);
  if (finding->follows)
    json_object_set_boolean_member (json, "follows", TRUE);
  set_text (json, "launch", finding->launch_label);
  set_text (json, "buffer", finding->buffer_name);
  set_text (json, "file", finding->file);
  if (finding->line > 0)
    json_object_set_int_member (json, "line", finding->line);
  if (finding->has_work_item)
    cls_work_item_set_json (&finding->work_item, json, "work_item");
  if (finding->has_index)
    add_cell (json, report, finding);
  set_text (json, "other_file", finding->other_file);
  if (finding->other_line > 0)
    json_object_set_int_member (json, "other_line", finding->other_line);
  if (finding->has_other_work_item)
    cls_work_item_set_json (&finding->other_work_item, json, "other_work_item");
  if (finding->count > 0)
    json_object_set_int_member (json, "count", (gint64) finding->count);
  return json;
}

JsonObject *
cls_report_to_json_object (const ClsReport *self)
{
  JsonObject *json = json_object_new ();
  JsonArray *findings = json_array_new ();

  json_object_set_int_member (json, "format", 1);
  set_text (json, "device", self->device != NULL ? self->device->name : NULL);
  set_text (json, "verdict", cls_verdict_get_name (cls_report_get_verdict (self)));
  set_text (json, "result", cls_result_get_name (cls_report_get_result (self)));
  for (guint i = 0; i < self->findings->len; i++)
    json_array_add_object_element (findings, describe_finding (self, cls_report_get_finding (self, i)));
  json_object_set_array_member (json, "findings", findings);
  if (self->run != NULL)
    {
      json_object_set_boolean_member (json, "traced", self->run->is_traced);
      json_object_set_double_member (json, "seconds", cls_run_get_seconds (self->run));
      set_text (json, "output", self->run->output);
    }
  return json;
}

char *
cls_report_to_json (const ClsReport *self)
{
  g_autoptr (JsonObject) json = cls_report_to_json_object (self);

  return cls_json_to_text (json);
}
