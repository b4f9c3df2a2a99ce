/* The installed face of the core. Its types are the core's own under other names, so that those stay
 * free to change; only a report is wrapped, to own its texts. */
#include "clscope.h"

#include "cls-config.h"
#include "cls-file.h"
#include "cls-lesson.h"
#include "cls-matrix-file.h"
#include "cls-outcome.h"

#include <math.h>

struct ClscopeReport
{
  ClsReport *report;
  char *text, *json;
};

static GPrivate last_error = G_PRIVATE_INIT (g_free);

static void
keep_error (GError *error)
{
  g_private_replace (&last_error, g_strdup (error->message));
  g_error_free (error);
}

/* Declares the error of a public function, which becomes the thread's last on the way out. */
typedef GError KeptError;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (KeptError, keep_error)

const char *
clscope_get_version (void)
{
  return CLS_VERSION;
}

const char *
clscope_get_error (void)
{
  const char *message = g_private_get (&last_error);

  return message != NULL ? message : "no call has failed";
}

ClscopeDevice *
clscope_device_open (const char *wanted)
{
  g_autoptr (KeptError) error = NULL;
  const ClsDevice *device;

  cls_reserve_standard_streams ();
  device = cls_device_choose (wanted, &error);

  return device != NULL ? (ClscopeDevice *) cls_engine_new (device) : NULL;
}

const char *
clscope_device_get_name (const ClscopeDevice *device)
{
  return cls_engine_get_device ((const ClsEngine *) device)->name;
}

const char *
clscope_device_get_exposure (const ClscopeDevice *device)
{
  return cls_engine_get_device ((const ClsEngine *) device)->exposure;
}

void
clscope_device_free (ClscopeDevice *device)
{
  if (device != NULL)
    cls_engine_unref ((ClsEngine *) device);
}

ClscopeCase *
clscope_case_load (const char *name)
{
  g_autoptr (KeptError) error = NULL;

  return name != NULL ? (ClscopeCase *) cls_case_or_lesson_load (name, &error) : NULL;
}

void
clscope_case_free (ClscopeCase *kase)
{
  if (kase != NULL)
    cls_case_unref ((ClsCase *) kase);
}

ClscopeReport *
clscope_check (ClscopeDevice *device, const ClscopeCase *kase, double timeout)
{
  g_autoptr (KeptError) error = NULL;
  g_autoptr (ClsSession) session = NULL;
  const ClsReport *explained;
  ClscopeReport *self;

  if (device == NULL || kase == NULL)
    return NULL;
  session =
      cls_session_new ((ClsEngine *) device, (const ClsCase *) kase, &(ClsRunOptions){ .timeout = timeout });
  explained = cls_session_check (session, &(ClsReportOptions){ .causes = TRUE }, NULL, &error);
  if (explained == NULL)
    return NULL;

  self = g_new (ClscopeReport, 1);
  *self = (ClscopeReport){ cls_report_ref (explained), cls_report_to_text (explained, FALSE),
                           cls_report_to_json (explained) };
  return self;
}

bool
clscope_report_passed (const ClscopeReport *report)
{
  return report != NULL && cls_report_get_verdict (report->report) == CLS_VERDICT_PASS;
}

const char *
clscope_report_get_verdict (const ClscopeReport *report)
{
  return cls_verdict_get_name (cls_report_get_verdict (report->report));
}

const char *
clscope_report_get_result (const ClscopeReport *report)
{
  return cls_result_get_name (cls_report_get_result (report->report));
}

const ClscopeFinding *
clscope_report_get_finding (const ClscopeReport *report, size_t index)
{
  if (report == NULL || index >= report->report->findings->len)
    return NULL;
  return (const ClscopeFinding *) cls_report_get_finding (report->report, (guint) index);
}

const char *
clscope_report_get_text (const ClscopeReport *report)
{
  return report->text;
}

const char *
clscope_report_get_json (const ClscopeReport *report)
{
  return report->json;
}

void
clscope_report_free (ClscopeReport *report)
{
  if (report == NULL)
    return;
  cls_report_unref (report->report);
  g_free (report->text);
  g_free (report->json);
  g_free (report);
}

const char *
clscope_finding_get_kind (const ClscopeFinding *finding)
{
  return cls_kind_get_name (((const ClsFinding *) finding)->kind);
}

const char *
clscope_finding_get_severity (const ClscopeFinding *finding)
{
  return cls_severity_get_name (((const ClsFinding *) finding)->severity);
}

const char *
clscope_finding_get_message (const ClscopeFinding *finding)
{
  return cls_message_get_text (((const ClsFinding *) finding)->message);
}

const char *
clscope_finding_get_cause (const ClscopeFinding *finding)
{
  const ClsCause cause = ((const ClsFinding *) finding)->cause;

  return cause != CLS_CAUSE_NONE ? cls_cause_get_name (cause) : NULL;
}

const char *
clscope_finding_get_fix (const ClscopeFinding *finding)
{
  return cls_message_get_text (((const ClsFinding *) finding)->fix);
}

const char *
clscope_finding_get_buffer (const ClscopeFinding *finding)
{
  return ((const ClsFinding *) finding)->buffer_name;
}

const char *
clscope_finding_get_file (const ClscopeFinding *finding)
{
  return ((const ClsFinding *) finding)->file;
}

int
clscope_finding_get_line (const ClscopeFinding *finding)
{
  return ((const ClsFinding *) finding)->line;
}

ClscopeMatrix *
clscope_matrix_new (size_t rows, size_t columns, const double *values)
{
  g_autoptr (KeptError) error = NULL;
  const ClsLayout layout = cls_layout_dense (rows, columns);

  if (values == NULL || !cls_layout_validate (&layout, &error))
    return NULL;
  return (ClscopeMatrix *) cls_matrix_new_from_doubles (CLS_TYPE_DOUBLE, rows, columns, values);
}

ClscopeMatrix *
clscope_matrix_load (const char *path)
{
  g_autoptr (KeptError) error = NULL;

  return path != NULL ? (ClscopeMatrix *) cls_matrix_load (path, NULL, NULL, &error) : NULL;
}

bool
clscope_matrix_save (const ClscopeMatrix *matrix, const char *path)
{
  g_autoptr (KeptError) error = NULL;

  return matrix != NULL && path != NULL && cls_matrix_save ((const ClsMatrix *) matrix, path, &error);
}

size_t
clscope_matrix_get_rows (const ClscopeMatrix *matrix)
{
  return cls_matrix_get_layout ((const ClsMatrix *) matrix)->rows;
}

size_t
clscope_matrix_get_columns (const ClscopeMatrix *matrix)
{
  return cls_matrix_get_layout ((const ClsMatrix *) matrix)->columns;
}

double
clscope_matrix_get_cell (const ClscopeMatrix *matrix, size_t row, size_t column)
{
  if (row >= clscope_matrix_get_rows (matrix) || column >= clscope_matrix_get_columns (matrix))
    return NAN;
  return (double) cls_matrix_get ((const ClsMatrix *) matrix, row, column);
}

void
clscope_matrix_free (ClscopeMatrix *matrix)
{
  if (matrix != NULL)
    cls_matrix_unref ((ClsMatrix *) matrix);
}

/* Takes the name of a reduction for "reduce" with that reduction. */
static const ClsOperation *
find_operation (const char *name, ClsReduction *reduction, GError **error)
{
  for (ClsReduction each = 0; each < CLS_N_REDUCTIONS; each++)
    if (g_str_equal (name, cls_reduction_get_name (each)))
      {
        *reduction = each;
        return cls_operation_get (CLS_OPERATION_REDUCE);
      }
  return cls_operation_find (name, error);
}

/* Completes @request, which has its operands. Where one is missing it sets no error, so that the reason
 * why it failed to load is kept. */
static gboolean
fill_request (ClsRequest *request, const ClsDevice *device, const char *name, const char *variant,
              const char *type, GError **error)
{
  const ClsOperation *operation = find_operation (name, &request->reduction, error);

  if (operation == NULL || request->operands[0] == NULL
      || request->operands[operation->n_operands - 1] == NULL)
    return FALSE;
  if (operation->n_operands == 1 && request->operands[1] != NULL)
    return cls_fail (error, CLS_ERROR_INVALID, "%s takes one matrix, and was given two", name);

  request->operation = operation->kind;
  request->variant = cls_operation_find_variant (operation, variant, error);
  if (request->variant == NULL)
    return FALSE;

  if (type == NULL)
    request->type = cls_request_suggest_type (request, device);
  else if (!cls_type_from_name (type, &request->type))
    return cls_fail (error, CLS_ERROR_INVALID, "\"%s\" is not an element type of OpenCL C", type);
  return TRUE;
}

ClscopeMatrix *
clscope_run (ClscopeDevice *device, const char *operation, const char *variant, const char *type,
             const ClscopeMatrix *a, const ClscopeMatrix *b)
{
  g_autoptr (KeptError) error = NULL;
  g_autoptr (ClsOutcome) outcome = NULL;
  g_autofree char *description = NULL;
  ClsEngine *engine = (ClsEngine *) device;
  ClsRequest request = { .operands = { (const ClsMatrix *) a, (const ClsMatrix *) b } };

  if (device != NULL && operation != NULL
      && fill_request (&request, cls_engine_get_device (engine), operation, variant, type, &error))
    outcome = cls_request_run (&request, engine, NULL, NULL, &error);
  if (outcome == NULL)
    return NULL;
  if (outcome->is_verified)
    return (ClscopeMatrix *) cls_matrix_ref (outcome->result);

  description = cls_outcome_describe (outcome);
  cls_fail (&error, CLS_ERROR_DRIVER, "%s", description);
  return NULL;
}
