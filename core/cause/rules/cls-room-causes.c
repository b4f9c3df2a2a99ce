/* buffer-too-small. More room makes any overrun go away, so it is offered only where the room falls short
 * of the data itself, or for scratch memory, whose size nothing else decides. */
#include "cls-families.h"

static gsize
measure_layout (const ClsBuffer *buffer)
{
  return cls_layout_get_length (&buffer->layout) * cls_type_get_size (buffer->type);
}

/* Whether the host gives @buffer no data of its own. */
static gboolean
is_scratch (const ClsBuffer *buffer)
{
  return buffer->raw == NULL && !buffer->inferred
         && (buffer->data == CLS_DATA_NONE
             || (buffer->data == CLS_DATA_GENERATED && buffer->generator == CLS_GENERATOR_ZEROS));
}

void
cls_propose_allocations (ClsInquiry *inquiry, const ClsSubject *subject)
{
  ClsCandidate *candidate = NULL;

  for (const ClsFinding *finding = NULL;
       (finding = cls_inquiry_find (inquiry, NULL, CLS_KIND_OUT_OF_BOUNDS, finding)) != NULL;)
    {
      const ClsBuffer *buffer =
          finding->buffer >= 0 ? cls_case_get_buffer (inquiry->kase, finding->buffer) : NULL;

      if (buffer == NULL || cls_buffer_get_size (buffer) >= measure_layout (buffer)
          || (candidate == NULL && finding->launch != (int) subject->index))
        continue;
      if (candidate == NULL)
        {
          gsize cells = cls_layout_get_length (&buffer->layout);

          candidate =
              cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_BUFFER_TOO_SMALL, CLS_RANK_STATED, finding);
          candidate->support = CLS_SUPPORT_CERTAIN;
          candidate->keeps_values = TRUE;
          cls_candidate_set_reason (
              candidate, "%s is allocated with %zu bytes, but its %zu %s cells take %zu.", buffer->name,
              buffer->bytes, cells, cls_type_get_name (buffer->type), measure_layout (buffer));
          cls_candidate_set_fix (candidate, "Allocate %zu * sizeof (%s) bytes for %s.", cells,
                                 cls_type_get_name (buffer->type), buffer->name);
        }
      cls_candidate_edit_buffer (candidate, finding->buffer)->bytes = 0;
      candidate->keeps_values &= is_scratch (buffer);
    }
}

/* The bytes of @object that the launch reaches for; 0 where it also reaches before the start. */
static gsize
measure_use (const ClsSubject *subject, int object)
{
  gint64 needed = 0;

  for (guint i = 0; i < subject->result->offences->len; i++)
    {
      const ClsOffence *offence = &g_array_index (subject->result->offences, ClsOffence, i);

      if (offence->kind != CLS_OFFENCE_OUT_OF_BOUNDS || offence->object != object)
        continue;
      if (offence->min_offset < 0 || offence->max_offset > G_MAXINT32)
        return 0;
      needed = MAX (needed,
                    offence->max_offset + (gint64) cls_subject_get_site (subject, offence->site)->type.size);
    }
  return needed;
}

static void
describe_room (ClsCandidate *candidate, const char *name, gsize has, gsize needed, const char *unit)
{
  if (candidate->reason != NULL)
    {
      cls_candidate_set_fix (candidate, "%s Give %s %zu.", candidate->fix, name, needed);
      return;
    }
  cls_candidate_set_reason (candidate, "%s has room for %zu %s, but the kernel uses %zu.", name, has, unit,
                            needed);
  cls_candidate_set_fix (candidate, "Give %s %zu %s.", name, needed, unit);
}

/* Memory that is only read past its end lacks no room: nothing would be there. */
static gboolean
is_overrun_by_store (const ClsSubject *subject, const ClsObject *object)
{
  for (guint i = 0; i < subject->result->offences->len; i++)
    {
      const ClsOffence *offence = &g_array_index (subject->result->offences, ClsOffence, i);

      if (offence->kind == CLS_OFFENCE_OUT_OF_BOUNDS && offence->object >= 0
          && cls_subject_get_site (subject, offence->site)->kind == CLS_SITE_WRITE
          && cls_program_get_object (subject->result->program, offence->object) == object)
        return TRUE;
    }
  return FALSE;
}

static void
enlarge_local_argument (ClsCandidate *candidate, const ClsObject *object, gsize needed)
{
  const ClsSubject *subject = candidate->subject;
  const ClsCase *kase = cls_candidate_edit_case (candidate);
  gsize has = cls_subject_get_argument (subject, object->parameter)->size;
  gboolean is_first = candidate->reason == NULL;

  describe_room (candidate, object->name, has, needed, "bytes");
  if (is_first && has * object->type.size == needed)
    {
      candidate->rank = CLS_RANK_HOST;
      cls_candidate_set_reason (candidate, "%s A local argument is sized in bytes, not in cells.",
                                candidate->reason);
    }
  if (needed % has == 0 && is_overrun_by_store (subject, object))
    candidate->support = CLS_SUPPORT_LIKELY;

  for (guint i = 0; i < kase->launches->len; i++)
    {
      const ClsLaunch *launch = cls_case_get_launch (kase, i);

      if (g_str_equal (launch->kernel, subject->launch->kernel)
          && launch->arguments->len == subject->launch->arguments->len)
        {
          ClsArgument *argument = &g_array_index (launch->arguments, ClsArgument, object->parameter);

          if (argument->kind == CLS_ARGUMENT_LOCAL)
            argument->size = MAX (argument->size, needed);
        }
    }
}

/* Whether a cell for each group is written: then the launch decides the size, and no guard can. */
static gboolean
is_indexed_by_group (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding)
{
  const ClsFormula *formula = cls_inquiry_find_formula (inquiry, subject, finding->offence->site);

  return formula != NULL && formula->is_write && formula->terms->len == 1
         && g_array_index (formula->terms, ClsTerm, 0).kind == CLS_VARIABLE_GROUP_ID;
}

static void
enlarge_buffer (ClsInquiry *inquiry, ClsCandidate *candidate, const ClsFinding *finding, gsize needed)
{
  const ClsBuffer *buffer = cls_case_get_buffer (inquiry->kase, finding->buffer);
  gsize cell = cls_type_get_size (buffer->type), cells = (needed + cell - 1) / cell;
  /* A capture has no shapes but its allocations, and there the other buffers tell what this one lacks. */
  for (guint i = 0; buffer->inferred && i < candidate->subject->launch->arguments->len; i++)
    {
      const ClsBuffer *other = cls_subject_get_buffer (candidate->subject, i);

      if (other != NULL && cls_layout_get_length (&other->layout) >= cells)
        candidate->support = CLS_SUPPORT_LIKELY;
    }
  if (buffer->inferred
      && (cls_buffer_get_size (buffer) == sizeof (gpointer) || cls_buffer_get_size (buffer) == cells))
    {
      candidate->support = CLS_SUPPORT_CERTAIN;
      candidate->rank = CLS_RANK_HOST;
    }
  else if (is_scratch (buffer) && is_indexed_by_group (inquiry, candidate->subject, finding))
    candidate->support = CLS_SUPPORT_LIKELY;
  else if (!is_scratch (buffer) && candidate->support == CLS_SUPPORT_GUESS)
    candidate->is_void = TRUE;

  if (buffer->inferred)
    {
      describe_room (candidate, buffer->name, cls_buffer_get_size (buffer), needed, "bytes");
      cls_candidate_edit_buffer (candidate, finding->buffer)->bytes = needed;
      candidate->is_void = TRUE; /* what the program would have put there is not known */
      return;
    }
  describe_room (candidate, buffer->name, cls_layout_get_length (&buffer->layout), cells, "cells");
  cls_candidate_edit_buffer (candidate, finding->buffer)->layout = cls_layout_dense (1, cells);
}

static void
enlarge_array (ClsCandidate *candidate, const ClsFinding *finding, const ClsObject *object, gsize needed)
{
  const ClsSubject *subject = candidate->subject;
  const ClsVariable *variable = cls_subject_find_object (subject, finding->object);
  gsize cell = MAX (1, object->type.size), row = MAX (1, object->row_length);
  gsize cells = (needed + cell * row - 1) / (cell * row) * row;

  if (variable == NULL || !variable->is_array)
    {
      candidate->is_void = TRUE;
      return;
    }
  describe_room (candidate, object->name, object->size / cell, cells, "cells");
  cls_candidate_replace (candidate, cls_span_inside (subject->outline, variable->token + 1), "%zu",
                         cells / row);
}

void
cls_propose_more_room (ClsInquiry *inquiry, const ClsSubject *subject)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  ClsCandidate *candidate = NULL;

  for (const ClsFinding *finding = NULL;
       (finding = cls_inquiry_find (inquiry, subject, CLS_KIND_OUT_OF_BOUNDS, finding)) != NULL;)
    {
      gsize needed =
          finding->offence != NULL && finding->object >= 0 ? measure_use (subject, finding->object) : 0;
      const ClsObject *object;

      /* Room for an index that was loaded would only hide that it is wrong. */
      if (finding->buffer >= 0 && !cls_inquiry_has_expectation (inquiry)
          && cls_inquiry_overruns_by_data (inquiry))
        continue;
      if (needed == 0 || !g_hash_table_add (seen, GINT_TO_POINTER (finding->object)))
        continue;
      if (candidate == NULL)
        {
          candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_BUFFER_TOO_SMALL, CLS_RANK_BROAD);
          candidate->finding = finding;
          candidate->keeps_values = TRUE;
        }
      object = cls_program_get_object (subject->result->program, finding->object);
      if (finding->buffer >= 0)
        enlarge_buffer (inquiry, candidate, finding, needed);
      else if (object->parameter >= 0)
        enlarge_local_argument (candidate, object, needed);
      else
        enlarge_array (candidate, finding, object, needed);
    }
}
