/* clscope-cli render: draws a layer of one buffer into a picture. */
#include "cls-buffer-layer.h"
#include "cls-command.h"
#include "cls-faults.h"
#include "cls-figure.h"
#include "cls-profile.h"

typedef struct
{
  char *buffer_name, *layer_name, *output;
  int stride;
  gboolean is_dark;

  guint buffer;
  ClsLayerKind kind;
} Request;

static void
clear_request (Request *request)
{
  g_free (request->buffer_name);
  g_free (request->layer_name);
  g_free (request->output);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Request, clear_request)

static gboolean
find_buffer (Request *request, const ClsCase *kase, GError **error)
{
  const int found = request->buffer_name != NULL
                        ? cls_case_find_buffer (kase, request->buffer_name)
                        : (int) cls_layer_source_find_result (&(ClsLayerSource){ .kase = kase });
  g_autoptr (GString) names = g_string_new (NULL);

  request->buffer = found;
  if (kase->buffers->len == 0)
    return cls_fail (error, CLS_ERROR_INVALID, "the case has no buffers");
  if (found >= 0)
    return TRUE;

  for (guint i = 0; i < kase->buffers->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", cls_case_get_buffer (kase, i)->name);
  return cls_fail (error, CLS_ERROR_INVALID, "the case has no buffer \"%s\". Its buffers are %s",
                   request->buffer_name, names->str);
}

/* All that can be refused before anything runs. */
static gboolean
check_request (Request *request, const ClsCase *kase, GError **error)
{
  if (request->output == NULL)
    return cls_fail (error, CLS_ERROR_INVALID, "name the picture to write with -o FILE");
  if (!cls_canvas_check_path (request->output, error) || !find_buffer (request, kase, error)
      || !cls_layer_kind_from_name (request->layer_name != NULL ? request->layer_name : "values",
                                    &request->kind, error))
    return FALSE;
  if (request->stride < 0
      || (gsize) request->stride
             > cls_layout_get_length (&cls_case_get_buffer (kase, request->buffer)->layout))
    return cls_fail (error, CLS_ERROR_INVALID,
                     "--wrap takes a number of elements, from 1 to the buffer's length");
  return TRUE;
}

static gboolean
save (const Request *request, const ClsLayerSource *source, const ClsMarks *faults, GError **error)
{
  g_autoptr (ClsLayer) layer = cls_layer_new_for_buffer (source, request->buffer, request->kind, error);
  g_autoptr (ClsMosaic) mosaic = layer != NULL ? cls_mosaic_new (layer, request->stride) : NULL;
  ClsHeatmap heatmap = { .mosaic = mosaic, .theme = cls_theme_get (request->is_dark) };

  if (layer == NULL)
    return FALSE;
  heatmap.faults = layer->is_total ? NULL : faults;
  return cls_figure_save (&heatmap, cls_layer_kind_get_title (request->kind), request->output, error);
}

/* The last launch that touches the buffer. */
static ClsMatrix *
measure_waste (const Request *request, ClsEngine *engine, const ClsRun *run, GError **error)
{
  for (guint launch = run->kase->launches->len; launch-- > 0;)
    {
      g_autoptr (ClsProfile) profile = cls_profile_new (engine, run, launch, NULL, error);

      if (profile == NULL)
        return NULL;
      if (cls_profile_get_buffer_waste (profile, request->buffer) != NULL)
        return cls_matrix_ref (cls_profile_get_buffer_waste (profile, request->buffer));
    }
  cls_fail (error, CLS_ERROR_INVALID, "no launch touches %s",
            cls_case_get_buffer (run->kase, request->buffer)->name);
  return NULL;
}

static gboolean
save_run (const Request *request, ClsEngine *engine, const ClsReport *report, GError **error)
{
  ClsLayerSource source = { .kase = report->run->kase, .report = report };
  g_autoptr (GPtrArray) faults = NULL;
  g_autoptr (ClsCounts) counts = NULL;
  g_autoptr (ClsMatrix) waste = NULL;

  if (!cls_layer_source_offers (&source, request->buffer, request->kind, error))
    return FALSE;
  if ((request->kind == CLS_LAYER_READS || request->kind == CLS_LAYER_WRITES)
      && (source.counts = counts = cls_engine_count (engine, report->run, CLS_EVERY_LAUNCH, NULL, error))
             == NULL)
    return FALSE;
  if (request->kind == CLS_LAYER_TRANSACTIONS
      && (source.waste = waste = measure_waste (request, engine, report->run, error)) == NULL)
    return FALSE;

  faults = cls_faults_collect (report, engine, NULL);
  return save (request, &source, faults->pdata[request->buffer], error);
}

static gboolean
run_and_save (const ClsInvocation *invocation, const Request *request, const ClsCase *kase, GError **error)
{
  g_autoptr (ClsEngine) engine = cls_invocation_new_case_engine (invocation, NULL, error);
  g_autoptr (ClsReport) traced = engine != NULL ? cls_check (engine, kase, NULL, NULL, error) : NULL;
  g_autoptr (ClsReport) report = NULL;

  if (traced == NULL)
    return FALSE;
  if (cls_run_find_failure (traced->run) >= 0)
    return cls_fail (error, CLS_ERROR_INVALID, "the case did not run to its end: %s",
                     cls_report_get_finding (traced, 0)->message);

  report = request->kind == CLS_LAYER_UNTRACED ? cls_report_add_plain_run (traced, engine, NULL)
                                               : cls_report_ref (traced);
  return save_run (request, engine, report, error);
}

static void
print_json (const Request *request, const ClsCase *kase)
{
  g_autoptr (JsonObject) object = cls_json_new_root ();
  g_autofree char *file = g_filename_display_name (request->output);

  json_object_set_string_member (object, "file", file);
  json_object_set_string_member (object, "buffer", cls_case_get_buffer (kase, request->buffer)->name);
  json_object_set_string_member (object, "layer", cls_layer_kind_get_name (request->kind));
  cls_invocation_print_json (object);
}

ClsExit
cls_command_render (ClsInvocation *invocation, GError **error)
{
  g_auto (Request) request = { 0 };
  const GOptionEntry entries[] = {
    { "buffer", 0, 0, G_OPTION_ARG_STRING, &request.buffer_name, "The buffer to draw; by default the result",
      "NAME" },
    { "layer", 0, 0, G_OPTION_ARG_STRING, &request.layer_name,
      "before, values (the default), untraced, expected, error, reads, writes, work-item, work-group or "
      "transactions",
      "LAYER" },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &request.output, "The picture: .png, .svg or .pdf", "FILE" },
    { "wrap", 0, 0, G_OPTION_ARG_INT, &request.stride, "Start a new row after every N elements", "N" },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &request.is_dark, "Draw on a dark page", NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (ClsCase) kase = NULL;

  if (!cls_invocation_parse (invocation, entries, 1, 1, error)
      || (kase = cls_invocation_load_case (invocation->argv[0], error)) == NULL
      || !check_request (&request, kase, error)
      || !cls_invocation_check_case_output (request.output, invocation->argv[0], kase, error))
    return CLS_EXIT_FAILED;

  /* What a buffer held before the run needs no device. */
  if (request.kind == CLS_LAYER_BEFORE ? !save (&request, &(ClsLayerSource){ .kase = kase }, NULL, error)
                                       : !run_and_save (invocation, &request, kase, error))
    return CLS_EXIT_FAILED;

  if (invocation->json)
    print_json (&request, kase);
  return CLS_EXIT_CLEAN;
}
