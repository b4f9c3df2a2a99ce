/* How the host made what it passes: type-mismatch and access-flag. */
#include "cls-families.h"

#include <string.h>

/* FALSE where the data does not fit the type. */
static gboolean
retype_buffer (ClsBuffer *buffer, ClsType type)
{
  if (buffer->raw != NULL)
    return FALSE;
  if (buffer->data == CLS_DATA_MATRIX)
    {
      ClsMatrix *converted =
          cls_matrix_convert (buffer->matrix, type, cls_matrix_get_layout (buffer->matrix), NULL);

      if (converted == NULL)
        return FALSE;
      cls_matrix_unref (buffer->matrix);
      buffer->matrix = converted;
    }
  buffer->type = type;
  buffer->bytes = 0;
  return TRUE;
}

static void
retype_argument (ClsCandidate *candidate, guint place, const ClsParameter *parameter)
{
  const ClsArgument *argument = cls_subject_get_argument (candidate->subject, place);
  const ClsBuffer *buffer = cls_subject_get_buffer (candidate->subject, place);
  const char *wanted = cls_type_get_name (parameter->type.element);

  if (buffer != NULL)
    candidate->is_void |=
        !retype_buffer (cls_candidate_edit_buffer (candidate, argument->buffer), parameter->type.element);
  else
    cls_candidate_edit_argument (candidate, place)->type = parameter->type.element;

  if (candidate->reason != NULL)
    cls_candidate_set_fix (candidate, "%.*s; likewise %s.", (int) strlen (candidate->fix) - 1, candidate->fix,
                           buffer != NULL ? buffer->name : parameter->name);
  else if (buffer != NULL)
    {
      cls_candidate_set_reason (candidate,
                                "The host holds %s as %s, and the kernel takes the same bytes for %s.",
                                buffer->name, cls_type_get_name (buffer->type), wanted);
      cls_candidate_set_fix (candidate, "Make %s a buffer of %s, or change the kernel's type to %s.",
                             buffer->name, wanted, cls_type_get_name (buffer->type));
    }
  else
    {
      cls_candidate_set_reason (candidate,
                                "The host passes %s as %s, and the kernel takes the same bytes for %s.",
                                parameter->name, cls_type_get_name (argument->type), wanted);
      cls_candidate_set_fix (candidate, "Pass %s as %s.", parameter->name, wanted);
    }
}

/* A vector of three takes the room of four, which packed triples do not have. */
static void
propose_packed_triples (ClsInquiry *inquiry, const ClsSubject *subject, guint place)
{
  const ClsParameter *parameter = cls_subject_get_parameter (subject, place);
  const ClsBuffer *buffer = cls_subject_get_buffer (subject, place);
  ClsCandidate *candidate;

  if (buffer == NULL || !parameter->type.is_numeric || parameter->type.lanes != 3
      || buffer->layout.stored_columns % 4 == 0 || buffer->layout.columns % 3 != 0 || buffer->inferred)
    return;
  candidate = cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_TYPE_MISMATCH, CLS_RANK_STATED,
                                   cls_inquiry_find (inquiry, subject, CLS_KIND_OUT_OF_BOUNDS, NULL));
  candidate->support = CLS_SUPPORT_CERTAIN;
  candidate->line = parameter->location.line;
  cls_candidate_set_reason (candidate, "A %s3 takes the room of four values, but %s holds packed triples.",
                            cls_type_get_name (buffer->type), buffer->name);
  cls_candidate_set_fix (candidate,
                         "Pad each triple to four values, or use vload3 and vstore3 on a %s pointer.",
                         cls_type_get_name (buffer->type));
  for (guint i = 0; cls_subject_get_parameter (subject, i) != NULL; i++)
    if (cls_subject_get_parameter (subject, i)->type.lanes == 3
        && (buffer = cls_subject_get_buffer (subject, i)) != NULL && buffer->layout.columns == 3)
      cls_candidate_edit_buffer (candidate, cls_subject_get_argument (subject, i)->buffer)
          ->layout.stored_columns = 4;
}

/* Signed and unsigned may stand for each other, and do no harm until a value has its top bit set. */
static void
propose_other_sign (ClsInquiry *inquiry, const ClsSubject *subject, guint place)
{
  const ClsOutline *outline = subject->outline;
  const ClsValueType *type = &cls_subject_get_parameter (subject, place)->type;
  const ClsBuffer *buffer = cls_subject_get_buffer (subject, place);
  const ClsVariable *variable = cls_outline_find_parameter (outline, subject->function, place);
  g_autofree char *lanes = type->lanes > 1 ? g_strdup_printf ("%u", type->lanes) : g_strdup ("");
  ClsCandidate *candidate;

  if (buffer == NULL || variable == NULL || !type->is_numeric || buffer->type == type->element
      || cls_type_is_float (buffer->type) || cls_type_is_float (type->element)
      || cls_type_get_size (buffer->type) != cls_type_get_size (type->element))
    return;
  candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_TYPE_MISMATCH, CLS_RANK_TRACED);
  cls_candidate_replace (candidate,
                         cls_span_of_type (outline, cls_outline_resolve_type (outline, variable->type)),
                         "%s%s", cls_type_get_name (buffer->type), lanes);
  cls_candidate_set_reason (candidate, "The host holds %s as %s, and the kernel takes the same bytes for %s.",
                            buffer->name, cls_type_get_name (buffer->type),
                            cls_type_get_name (type->element));
  cls_candidate_set_fix (candidate, "Make %s point to %s%s.", variable->name,
                         cls_type_get_name (buffer->type), lanes);
}

/* OpenCL C pads a struct's members to their alignment, which a host that packs one struct to a row does not.
 */
static void
suspect_packed_structs (ClsInquiry *inquiry, const ClsSubject *subject, guint place)
{
  const ClsParameter *parameter = cls_subject_get_parameter (subject, place);
  const ClsBuffer *buffer = cls_subject_get_buffer (subject, place);
  const ClsFinding *overrun = cls_inquiry_find (inquiry, subject, CLS_KIND_OUT_OF_BOUNDS, NULL);
  gsize row = buffer != NULL ? buffer->layout.stored_columns * cls_type_get_size (buffer->type) : 0;
  ClsCandidate *candidate;

  if (buffer == NULL || buffer->inferred || buffer->layout.rows < 2 || parameter->type.is_numeric
      || overrun == NULL || overrun->object != parameter->object || row >= parameter->type.size
      || 2 * row < parameter->type.size)
    return;
  candidate = cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_TYPE_MISMATCH, CLS_RANK_LAST, overrun);
  candidate->line = parameter->location.line;
  cls_candidate_set_reason (candidate,
                            "On the device a %s takes %zu bytes, but the host gives each only %zu.",
                            parameter->type.spelling, parameter->type.size, row);
  cls_candidate_set_fix (candidate,
                         "Lay the struct out on the host as OpenCL C does: a vector of three takes the room "
                         "of four, and each member starts at a multiple of its size.");
}

void
cls_propose_argument_types (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsFinding *finding = cls_inquiry_find (inquiry, subject, CLS_KIND_ARGUMENT_MISMATCH, NULL);
  const GArray *mismatches = subject->result->mismatches;
  ClsCandidate *candidate = NULL;

  for (guint i = 0; finding != NULL && mismatches != NULL && i < mismatches->len; i++)
    {
      int place = g_array_index (mismatches, ClsMismatch, i).parameter;
      const ClsParameter *parameter = cls_subject_get_parameter (subject, place);
      const ClsArgument *argument = cls_subject_get_argument (subject, place);

      if (parameter == NULL || argument == NULL || !cls_argument_suits (argument, parameter)
          || parameter->type.holds_pointer
          || subject->result->kernel->parameters->len != subject->launch->arguments->len)
        continue;
      if (candidate == NULL)
        {
          candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_TYPE_MISMATCH, CLS_RANK_STATED);
          candidate->finding = finding;
        }
      if (parameter->type.is_numeric
          && (argument->kind == CLS_ARGUMENT_BUFFER
              || (argument->kind == CLS_ARGUMENT_SCALAR && parameter->type.lanes == 1)))
        retype_argument (candidate, place, parameter);
      else if (candidate->reason == NULL)
        {
          cls_candidate_set_reason (candidate, "The host and the kernel disagree on the type of %s.",
                                    parameter->name);
          cls_candidate_set_fix (candidate, "Pass the %zu bytes of a %s, laid out as OpenCL C aligns them.",
                                 parameter->type.size, parameter->type.spelling);
        }
      if (!g_array_index (mismatches, ClsMismatch, i).is_doubtful)
        candidate->support = CLS_SUPPORT_CERTAIN;
    }

  for (guint i = 0; cls_subject_get_parameter (subject, i) != NULL; i++)
    {
      propose_packed_triples (inquiry, subject, i);
      propose_other_sign (inquiry, subject, i);
      suspect_packed_structs (inquiry, subject, i);
    }
}

void
cls_propose_access_flags (ClsInquiry *inquiry, const ClsSubject *subject)
{
  ClsCandidate *candidate = NULL;

  for (const ClsFinding *finding = NULL;
       (finding = cls_inquiry_find (inquiry, NULL, CLS_KIND_ACCESS_VIOLATION, finding)) != NULL;)
    {
      ClsBuffer *buffer;

      if (finding->buffer < 0 || (candidate == NULL && finding->launch != (int) subject->index))
        continue;
      if (candidate == NULL)
        candidate = cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_ACCESS_FLAG, CLS_RANK_HOST, finding);
      buffer = cls_candidate_edit_buffer (candidate, finding->buffer);
      if (candidate->reason == NULL)
        {
          cls_candidate_set_reason (candidate, "%s is created %s, but the kernel %s it.", buffer->name,
                                    buffer->access == CLS_BUFFER_READ_ONLY ? "read-only" : "write-only",
                                    buffer->access == CLS_BUFFER_READ_ONLY ? "writes" : "reads");
          cls_candidate_set_fix (candidate, "Create %s read-write (CL_MEM_READ_WRITE).", buffer->name);
        }
      buffer->access = CLS_BUFFER_READ_WRITE;
      candidate->keeps_values = TRUE;
    }
}
