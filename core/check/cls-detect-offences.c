/* Puts what the traced kernel recorded into words: buffer names, rows and columns, work-items and lines. */
#include "cls-detector.h"

#include "cls-text.h"
#include "cls-tree.h"

#include <math.h>

/* One offence, with all that its sentence needs. */
typedef struct
{
  const ClsReport *report;
  guint launch;
  const ClsLaunchRun *result;
  const ClsOffence *offence;
  const ClsSample *sample;
  const ClsSite *site;
  int buffer;
  const char *name, *verb;
  ClsType type;
  ClsLayout layout;
  gint64 index;
  const char *who, *other, *cell;
} Scene;

static const char *
get_verb (const ClsSite *site)
{
  return site->kind == CLS_SITE_ATOMIC  ? "atomically updated"
         : site->kind == CLS_SITE_WRITE ? "wrote"
                                        : "read";
}

static const ClsObject *
get_object (const Scene *scene)
{
  return cls_program_get_object (scene->result->program, scene->offence->object);
}

/* The bytes from the allocation's start to the object's end. */
static gsize
get_end (const Scene *scene)
{
  const ClsCase *kase = scene->report->run->kase;
  const ClsArgument *argument;

  if (get_object (scene)->parameter < 0)
    return get_object (scene)->size;
  argument = &g_array_index (cls_case_get_launch (kase, scene->launch)->arguments, ClsArgument,
                             get_object (scene)->parameter);
  return scene->buffer >= 0 && argument->size == 0
             ? cls_buffer_get_size (cls_case_get_buffer (kase, scene->buffer))
             : argument->offset + argument->size;
}

static char *
describe_extent (const Scene *scene)
{
  const ClsLayout *layout = &scene->layout;
  gsize end = get_end (scene), size = cls_type_get_size (scene->type),
        length = cls_layout_get_length (layout);

  if (scene->buffer < 0)
    return g_strdup_printf ("%zu bytes of %s memory, for %zu element%s", end,
                            cls_space_get_name (get_object (scene)->space), end / size,
                            cls_plural (end / size));
  if (end != length * size)
    return g_strdup_printf ("%zux%zu, but it has %zu bytes, for %zu element%s", layout->rows, layout->columns,
                            end, end / size, cls_plural (end / size));
  if (cls_layout_is_padded (layout))
    return g_strdup_printf ("%zux%zu in %zux%zu", layout->rows, layout->columns, layout->stored_rows,
                            layout->stored_columns);
  return g_strdup_printf ("%zux%zu", layout->rows, layout->columns);
}

static ClsFinding *
tell_out_of_bounds (Scene *scene)
{
  g_autofree char *extent = NULL;
  gint64 length;

  if (scene->offence->object < 0 || get_end (scene) == 0)
    return cls_finding_new (CLS_KIND_OUT_OF_BOUNDS, CLS_SEVERITY_ERROR,
                            "work-item %s %s %s through a pointer that %s", scene->who, scene->verb,
                            scene->site->text,
                            scene->offence->object >= 0 ? "is null" : "points into no buffer");

  /* A vector may begin inside. */
  length = (gint64) (get_end (scene) / cls_type_get_size (scene->type));
  if (scene->index >= 0 && (gsize) scene->sample->offset + scene->site->type.size > get_end (scene))
    scene->index = MAX (scene->index, length);
  extent = describe_extent (scene);
  return cls_finding_new (CLS_KIND_OUT_OF_BOUNDS, CLS_SEVERITY_ERROR,
                          "work-item %s %s %s[%" G_GINT64_FORMAT "], %" G_GINT64_FORMAT " %s of %s (%s)",
                          scene->who, scene->verb, scene->name, scene->index,
                          scene->index >= length ? scene->index - length + 1 : MAX (-scene->index, 1),
                          scene->index >= length ? "past the end" : "before the start", scene->name, extent);
}

static ClsFinding *
tell_subscript (Scene *scene)
{
  return cls_finding_new (CLS_KIND_OUT_OF_BOUNDS, CLS_SEVERITY_ERROR,
                          "work-item %s used %" G_GINT64_FORMAT
                          " as the last index in %s, where only 0 to %zu exist",
                          scene->who, scene->sample->offset, scene->site->text, scene->site->extent - 1);
}

/* Work-items that all store one value, and read it back later, get the same whoever is first. */
static gboolean
is_harmless (const Scene *scene, const ClsSite *other)
{
  const ClsOffence *race = scene->offence;
  gboolean writes_first = scene->site->kind == CLS_SITE_WRITE;
  const ClsSite *write = writes_first ? scene->site : other, *read = writes_first ? other : scene->site;
  guint write_site = writes_first ? race->site : (guint) race->other_site;

  if (write->is_update || read->is_update)
    return FALSE;
  for (guint i = 0; read->kind == CLS_SITE_READ && read->node->start > write->node->end
                    && read->location.line != write->location.line && i < scene->result->offences->len;
       i++)
    {
      const ClsOffence *among_writers = &g_array_index (scene->result->offences, ClsOffence, i);

      if (among_writers->same_value && among_writers->site == write_site
          && among_writers->object == race->object && !race->across_groups)
        return TRUE;
    }
  return race->same_value;
}

static void
name_other_side (const Scene *scene, ClsFinding *finding, const ClsSite *other)
{
  finding->has_other_work_item = scene->sample->has_other;
  finding->other_work_item = scene->sample->other;
  if (other == NULL)
    return;
  finding->other_file = g_strdup (other->location.file);
  finding->other_line = other->location.line;
  finding->other_source_line = cls_program_dup_line (scene->result->program, &other->location);
}

static const char *
describe_missing_order (const Scene *scene, const ClsSite *other)
{
  if (scene->offence->across_groups)
    return "in another group, which no barrier can order";
  if (other->is_copy)
    return "in a copy that wait_group_events has not yet waited for";
  return scene->site->space == CLS_SPACE_LOCAL ? "with no barrier (CLK_LOCAL_MEM_FENCE) between them"
                                               : "with no barrier (CLK_GLOBAL_MEM_FENCE) between them";
}

static ClsFinding *
tell_race (Scene *scene)
{
  const ClsSite *other = cls_program_get_site (scene->result->program, scene->offence->other_site);
  gboolean harmless = is_harmless (scene, other);
  gboolean both_write = scene->site->kind != CLS_SITE_READ && other->kind != CLS_SITE_READ;
  ClsFinding *finding = cls_finding_new (
      CLS_KIND_RACE, harmless ? CLS_SEVERITY_WARNING : CLS_SEVERITY_ERROR,
      "%s race on %s: work-item %s %s it at line %d, and %swork-item%s%s %s it at line %d, %s%s",
      both_write ? "write/write" : "read/write", scene->cell, scene->who, scene->verb,
      scene->site->location.line, scene->sample->has_other ? "" : "another ",
      scene->sample->has_other ? " " : "", scene->other, get_verb (other), other->location.line,
      describe_missing_order (scene, other), harmless ? "; all wrote the same value" : "");

  name_other_side (scene, finding, other);
  return finding;
}

static ClsFinding *
tell_divergence (Scene *scene)
{
  g_autofree char *group_text = NULL;
  ClsWorkItem group;
  ClsFinding *finding;

  cls_run_split_work_item (scene->report->run, scene->launch, &scene->sample->work_item, &group, NULL);
  group_text = cls_run_format_work_item (scene->report->run, scene->launch, &group);
  finding =
      cls_finding_new (CLS_KIND_BARRIER_DIVERGENCE, CLS_SEVERITY_ERROR,
                       "only %" G_GINT64_FORMAT " of the %zu work-items of group %s reached this barrier: "
                       "work-item %s arrived, and work-item %s did not",
                       scene->sample->offset, cls_range_get_total (&scene->result->local), group_text,
                       scene->who, scene->other);
  name_other_side (scene, finding, NULL);
  return finding;
}

static ClsFinding *
tell_uninitialized (Scene *scene)
{
  if (scene->site->space == CLS_SPACE_PRIVATE)
    return cls_finding_new (
        CLS_KIND_UNINITIALIZED_READ, CLS_SEVERITY_ERROR,
        cls_layout_get_length (&scene->layout) > 1
            ? "work-item %s read a part of the private variable %s that was never given a value"
            : "work-item %s read the private variable %s, which was never given a value",
        scene->who, scene->name);
  return cls_finding_new (CLS_KIND_UNINITIALIZED_READ, CLS_SEVERITY_ERROR, "work-item %s %s %s, which %s",
                          scene->who, scene->verb, scene->cell,
                          scene->buffer >= 0 ? "neither the host nor a kernel had written"
                                             : "nothing had written; local memory starts out undefined");
}

static ClsFinding *
tell_forbidden (Scene *scene)
{
  gboolean is_read_only =
      cls_case_get_buffer (scene->report->run->kase, scene->buffer)->access == CLS_BUFFER_READ_ONLY;

  return cls_finding_new (CLS_KIND_ACCESS_VIOLATION, CLS_SEVERITY_ERROR,
                          "work-item %s %s %s, but %s was created %s", scene->who, scene->verb, scene->cell,
                          scene->name, is_read_only ? "read-only" : "write-only");
}

static ClsFinding *
tell_padding (Scene *scene)
{
  g_autofree char *extent = describe_extent (scene);

  return cls_finding_new (CLS_KIND_PADDING_ACCESS,
                          cls_report_is_wrong (scene->report) ? CLS_SEVERITY_ERROR : CLS_SEVERITY_NOTE,
                          "work-item %s %s %s (index %" G_GINT64_FORMAT "), which is padding: %s is %s",
                          scene->who, scene->verb, scene->cell, scene->index, scene->name, extent);
}

static gboolean
are_finite (GBytes *values, ClsType type)
{
  gsize size, step = cls_type_get_size (type);
  const char *bytes = g_bytes_get_data (values, &size);

  for (gsize at = 0; cls_type_is_float (type) && at + step <= size; at += step)
    if (!isfinite (cls_type_load (type, bytes + at)))
      return FALSE;
  return TRUE;
}

static gboolean
has_finite_arguments (const GArray *arguments, const ClsKernel *kernel)
{
  for (guint i = 0; kernel != NULL && i < MIN (arguments->len, kernel->parameters->len); i++)
    {
      const ClsArgument *argument = &g_array_index (arguments, ClsArgument, i);
      const ClsValueType *type = &g_array_index (kernel->parameters, ClsParameter, i).type;

      if (!isfinite (argument->value)
          || (argument->kind == CLS_ARGUMENT_BYTES && type->is_numeric
              && !are_finite (argument->bytes, type->element)))
        return FALSE;
    }
  return TRUE;
}

static gboolean
has_finite_inputs (const ClsRun *run)
{
  for (guint i = 0; i < run->kase->buffers->len; i++)
    if (!are_finite (cls_matrix_get_bytes (run->buffers[i].before),
                     cls_matrix_get_element_type (run->buffers[i].before)))
      return FALSE;
  for (guint i = 0; i < run->kase->launches->len; i++)
    if (!has_finite_arguments (cls_case_get_launch (run->kase, i)->arguments, run->launches[i].kernel))
      return FALSE;
  return TRUE;
}

/* Infinity is the right start for a minimum, so where the result is as expected it is no news. Nor is it
 * where the line stores just that. */
static ClsFinding *
tell_not_finite (Scene *scene)
{
  g_autofree char *line = cls_program_dup_line (scene->result->program, &scene->site->location);
  const gboolean is_spelt_out =
      line != NULL
      && g_regex_match_simple ("[=?:]\\s*-?\\s*(INFINITY|HUGE_VALF?|NAN)\\s*[;:)]", line, G_REGEX_RAW, 0);

  if (cls_report_is_right (scene->report) || !has_finite_inputs (scene->report->run))
    return NULL;
  return cls_finding_new (CLS_KIND_NOT_FINITE, is_spelt_out ? CLS_SEVERITY_NOTE : CLS_SEVERITY_WARNING,
                          "work-item %s stored the first NaN or infinity, in %s, though the inputs hold none",
                          scene->who, scene->cell);
}

static ClsFinding *
tell_unchecked (Scene *scene)
{
  return cls_finding_new (
      CLS_KIND_UNTRACED, CLS_SEVERITY_WARNING,
      "%s was not checked, because its pointer came out of memory and matches no known object",
      scene->site->text);
}

static ClsFinding *
tell_unawaited (G_GNUC_UNUSED Scene *scene)
{
  return cls_finding_new (
      CLS_KIND_RACE, CLS_SEVERITY_ERROR,
      "the kernel ends while this copy may still be under way: wait_group_events is never given its event");
}

/* Many a right kernel loads what lies past its data, or before a barrier, and then does not use it. */
static void
excuse_unused_read (ClsFinding *finding)
{
  g_autofree char *message = finding->message;

  finding->severity = CLS_SEVERITY_NOTE;
  finding->message =
      g_strconcat (message, ". The value read is not used: other values changed no result", NULL);
}

static const struct
{
  ClsFinding *(*tell) (Scene *scene);
  gboolean has_cell;
} tellers[] = {
  [CLS_OFFENCE_OUT_OF_BOUNDS] = { tell_out_of_bounds, TRUE },
  [CLS_OFFENCE_SUBSCRIPT] = { tell_subscript, FALSE },
  [CLS_OFFENCE_RACE] = { tell_race, TRUE },
  [CLS_OFFENCE_DIVERGENCE] = { tell_divergence, FALSE },
  [CLS_OFFENCE_UNINITIALIZED] = { tell_uninitialized, TRUE },
  [CLS_OFFENCE_FORBIDDEN] = { tell_forbidden, TRUE },
  [CLS_OFFENCE_PADDING] = { tell_padding, TRUE },
  [CLS_OFFENCE_NOT_FINITE] = { tell_not_finite, TRUE },
  [CLS_OFFENCE_UNCHECKED] = { tell_unchecked, FALSE },
  [CLS_OFFENCE_UNAWAITED] = { tell_unawaited, FALSE },
  [CLS_OFFENCE_ENDLESS] = { NULL, FALSE }, /* part of the timeout's finding */
};

static ClsFinding *
tell (const ClsReport *report, guint launch, const ClsOffence *offence)
{
  const ClsRun *run = report->run;
  const ClsSample *sample = &g_array_index (offence->samples, ClsSample, 0);
  g_autofree char *who = cls_run_format_work_item (run, launch, &sample->work_item);
  g_autofree char *other =
      sample->has_other ? cls_run_format_work_item (run, launch, &sample->other) : g_strdup ("");
  g_autofree char *cell = NULL;
  Scene scene = { .report = report,
                  .launch = launch,
                  .result = &run->launches[launch],
                  .offence = offence,
                  .sample = sample,
                  .who = who,
                  .other = other };
  ClsFinding *finding;

  scene.site = cls_program_get_site (scene.result->program, offence->site);
  scene.verb = get_verb (scene.site);
  scene.buffer = cls_run_find_buffer (run, launch, offence->object);
  scene.name = cls_run_describe_object (run, launch, offence->object, &scene.type, &scene.layout);
  scene.index = sample->offset >> g_bit_nth_lsf (cls_type_get_size (scene.type), -1);
  scene.cell = cell = scene.buffer < 0 && cls_layout_get_length (&scene.layout) == 1
                          ? g_strdup (scene.name)
                          : cls_name_cell (scene.name, &scene.layout, scene.index);
  finding = tellers[offence->kind].tell (&scene);
  if (finding == NULL)
    return NULL;

  if (offence->is_unused)
    excuse_unused_read (finding);
  cls_finding_place (finding, run, launch, &scene.site->location);
  finding->offence = offence;
  finding->count = offence->count;
  finding->has_work_item = TRUE;
  finding->work_item = sample->work_item;
  finding->object = offence->object;
  finding->buffer = scene.buffer;
  finding->buffer_name = offence->object >= 0 ? g_strdup (scene.name) : NULL;
  finding->has_index =
      tellers[offence->kind].has_cell && offence->object >= 0
      && (offence->kind != CLS_OFFENCE_UNINITIALIZED || scene.site->space != CLS_SPACE_PRIVATE);
  finding->index = scene.index;
  return finding;
}

void
cls_detect_offences (ClsReport *report)
{
  gboolean seen_not_finite = FALSE;

  for (guint i = 0; i < report->run->kase->launches->len; i++)
    for (guint k = 0; k < report->run->launches[i].offences->len; k++)
      {
        const ClsOffence *offence = &g_array_index (report->run->launches[i].offences, ClsOffence, k);
        gboolean is_repeat = offence->kind == CLS_OFFENCE_NOT_FINITE && seen_not_finite;
        ClsFinding *finding =
            tellers[offence->kind].tell != NULL && !is_repeat ? tell (report, i, offence) : NULL;

        seen_not_finite |= offence->kind == CLS_OFFENCE_NOT_FINITE;
        if (finding != NULL)
          g_ptr_array_add (report->findings, finding);
      }
}
