#include "cls-read-back.h"

#include "cls-byte-set.h"

#include <CL/cl.h>

/* How many of the bytes that @region reads, padding aside, are missing from @set. */
static gsize
count_missing (const ClsReview *review, const ClsRegion *region, const GArray *set)
{
  const ClsBufferState *state = cls_review_get_state (review, region->buffer);
  ClsRegion cells = *region;
  gsize n_missing = 0;

  if (state->was_traced && cls_layout_is_padded (&state->layout) && region->rows == 1
      && region->width == region->buffer->size)
    {
      const gboolean by_rows = state->layout.order == CLS_ORDER_ROW;

      cells.rows = by_rows ? state->layout.rows : state->layout.columns;
      cells.width = (by_rows ? state->layout.columns : state->layout.rows) * cls_type_get_size (state->type);
      cells.pitch = (by_rows ? state->layout.stored_columns : state->layout.stored_rows)
                    * cls_type_get_size (state->type);
    }
  for (gsize slice = 0; slice < cells.slices; slice++)
    for (gsize row = 0; row < cells.rows; row++)
      {
        const gsize start =
            cells.buffer->offset + cells.offset + slice * cells.slice_pitch + row * cells.pitch;

        n_missing += cells.width - cls_byte_set_count (set, start, start + cells.width);
      }
  return n_missing;
}

/* Structs and three-lane vectors have holes that nobody writes. */
static gboolean
has_holes (const ClsParameter *parameter)
{
  return !parameter->type.is_numeric || parameter->type.lanes == 3;
}

static ClsFinding *
describe_partial_result (ClsReview *review, const ClsEvent *event, gsize n_unset, gsize n_unwritten)
{
  const ClsBufferState *state = cls_review_get_state (review, event->from.buffer);
  const ClsKernel *kernel = cls_review_find_kernel (review, state->writer->kernel);
  const guint launched = state->writer->global.dimensions, asked = g_bit_storage (kernel->dimensions_used);
  const gsize element_size = MAX (1, cls_type_get_size (state->type));

  /* A kernel for any number of dimensions joins its ids by the launch's sizes, and one may leave cells as the
   * host set them. So it takes more than the id that it asks for: a launch with that dimension that did
   * better, or cells left unset by a kernel that cannot be of that kind. */
  if (asked > launched
      && (cls_review_has_cause (review, state->writer_entry, CLS_CAUSE_LAUNCH_DIMENSIONS)
          || (n_unset > 0 && !kernel->asks_launch_size)))
    {
      ClsFinding *finding = cls_finding_new (
          CLS_KIND_UNWRITTEN_OUTPUT,
          n_unset > 0 || state->is_only_written ? CLS_SEVERITY_ERROR : CLS_SEVERITY_WARNING,
          "%s reads back %s, but no kernel wrote %zu of its elements. %s asks for its id in dimension %u, "
          "which is always 0 in a %u-D launch.",
          event->function, state->name, n_unwritten / element_size, kernel->name, asked - 1, launched);

      finding->cause = CLS_CAUSE_LAUNCH_DIMENSIONS;
      finding->fix =
          g_strdup_printf ("Launch %s with %u dimensions, and a global size for each.", kernel->name, asked);
      return finding;
    }
  if (n_unset < element_size)
    return NULL;
  /* A kernel that counts its results fills only so much of the room for them. */
  return cls_finding_new (
      CLS_KIND_UNWRITTEN_OUTPUT, kernel->has_atomics ? CLS_SEVERITY_NOTE : CLS_SEVERITY_WARNING,
      "%s reads back %s, but %zu of those elements were never written by a kernel or the host. "
      "They hold whatever was in the device's memory.",
      event->function, state->name, n_unset / element_size);
}

static ClsFinding *
describe_missing_result (const ClsReview *review, const ClsEvent *event, ClsSeverity severity,
                         const char *more)
{
  const ClsRegion *region = &event->from;
  ClsFinding *finding = cls_finding_new (CLS_KIND_UNWRITTEN_OUTPUT, severity,
                                         "%s reads back %zu bytes of %s that no kernel wrote%s.",
                                         event->function, region->width * region->rows * region->slices,
                                         cls_review_name_buffer (review, region->buffer), more);

  finding->fix = g_strdup (cls_review_get_state (review, region->buffer)->writer != NULL
                               ? "See that the kernel's conditions let it reach its store."
                               : "Read the buffer that the kernel writes, after a launch that succeeded.");
  return finding;
}

static void
add_finding (ClsReview *review, ClsFinding *finding, const ClsBufferState *state)
{
  finding->buffer_name = g_strdup (state->name);
  if (state->writer != NULL)
    cls_review_place (review, finding, state->writer->kernel, &state->parameter->location);
  cls_review_add_finding (review, finding, state->writer_entry,
                          state->writer != NULL ? state->writer->kernel->build : NULL);
}

/* Where the launch is known to be wrong, it is no news that its result is, unless that shows why. */
static gboolean
is_news (const ClsReview *review, const ClsFinding *finding, const ClsBufferState *state)
{
  if (state->writer_entry < 0 || cls_review_get_entry (review, state->writer_entry)->verdict != CLS_MARK_FAIL)
    return TRUE;
  return finding->cause != CLS_CAUSE_NONE
         && !cls_review_has_cause (review, state->writer_entry, CLS_N_CAUSES);
}

/* Mapping a buffer that the driver allocated is how a program gets pinned memory for its transfers. */
static gboolean
maps_pinned_memory (const ClsEvent *event, const ClsBufferState *state)
{
  return g_str_equal (event->function, "clEnqueueMapBuffer")
         && event->from.buffer->flags & CL_MEM_ALLOC_HOST_PTR && state->writer == NULL;
}

void
cls_check_read_back (ClsReview *review, const ClsEvent *event)
{
  const ClsRegion *region = &event->from;
  const ClsBufferState *state = cls_review_get_state (review, region->buffer);
  const ClsBufferState *root = cls_review_get_state (review, region->buffer->root);
  const gsize start = region->buffer->offset + region->offset,
              end = region->buffer->offset + cls_region_get_end (region);
  const gsize n_unwritten = count_missing (review, region, root->computed);
  g_autoptr (ClsFinding) finding = NULL;

  review->has_read_result |= cls_byte_set_count (root->computed, start, end) > 0;
  if (n_unwritten == 0 || maps_pinned_memory (event, state))
    return;

  if (cls_byte_set_count (root->initialized, start, end) == 0)
    finding = describe_missing_result (review, event, CLS_SEVERITY_ERROR, ", nor the host");
  else if (state->writer == NULL)
    review->vain_read = event;
  else if (!has_holes (state->parameter))
    finding = describe_partial_result (review, event, count_missing (review, region, root->initialized),
                                       n_unwritten);

  if (finding != NULL && is_news (review, finding, state))
    add_finding (review, g_steal_pointer (&finding), state);
}

void
cls_check_results_were_read (ClsReview *review)
{
  const ClsEvent *event = review->vain_read;
  gboolean has_results = FALSE;

  if (event == NULL || review->has_read_result)
    return;
  for (guint i = 0; i < review->recording->buffers->len; i++)
    has_results |= review->states[i].computed->len > 0;

  if (has_results)
    add_finding (review,
                 describe_missing_result (review, event, CLS_SEVERITY_WARNING,
                                          ", and the program never reads what they did write"),
                 cls_review_get_state (review, event->from.buffer));
  else if (review->recording->kernels->len > 0 && review->recording->launches->len == 0)
    add_finding (review,
                 describe_missing_result (review, event, CLS_SEVERITY_ERROR,
                                          ": the program makes a kernel, and never launches it"),
                 cls_review_get_state (review, event->from.buffer));
}
