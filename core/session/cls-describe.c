#include "cls-describe.h"

#include <glib/gi18n.h>

char *
cls_describe_work_item (const ClsRun *run, guint launch, const ClsWorkItem *work_item)
{
  g_autofree char *id = cls_run_format_work_item (run, launch, work_item);

  if (run->kase->launches->len == 1)
    return g_steal_pointer (&id);
  /* Translators: a work-item's ids, and the label of its launch. */
  return g_strdup_printf (_ ("%s of %s"), id, cls_case_get_launch (run->kase, launch)->label);
}

char *
cls_describe_range (const ClsRange *range)
{
  g_autofree char *plain = cls_range_to_string (range);
  GString *text = g_string_new (plain);

  g_string_replace (text, "x", "×", 0);
  return g_string_free (text, FALSE);
}

char *
cls_describe_cell (const ClsRun *run, guint launch, int buffer, int object, gint64 index)
{
  const char *name;
  ClsLayout layout;
  ClsType type;

  if (buffer >= 0)
    return cls_name_cell (cls_case_get_buffer (run->kase, buffer)->name,
                          &cls_case_get_buffer (run->kase, buffer)->layout, index);
  if (object < 0)
    return g_strdup (_ ("an address outside every buffer"));

  name = cls_run_describe_object (run, launch, object, &type, &layout);
  return cls_name_cell (name, &layout, index);
}

char *
cls_describe_access (const ClsRun *run, const ClsAccess *access)
{
  g_autofree char *cell =
      cls_describe_cell (run, access->launch, access->buffer, access->object, access->index);
  char value[CLS_NUMBER_TEXT_SIZE];

  if (access->is_outside)
    return g_strdup_printf (access->is_write ? _ ("writes %s, out of bounds") : _ ("reads %s, out of bounds"),
                            cell);
  cls_type_format (access->type, access->value, value);
  return g_strdup_printf (access->is_write ? _ ("writes %s ← %s") : _ ("reads %s = %s"), cell, value);
}

char *
cls_describe_access_briefly (const ClsAccess *access)
{
  char value[CLS_NUMBER_TEXT_SIZE];

  if (access->is_outside && !access->is_write)
    return g_strdup (_ ("reads it"));
  return g_strdup_printf (access->is_write ? _ ("writes %s") : _ ("reads %s"),
                          cls_type_format (access->type, access->value, value));
}

char *
cls_describe_totals (const ClsTrace *trace)
{
  g_autofree char *reads = NULL;
  g_autofree char *writes = NULL;
  guint n_writes = 0, n_reads;

  for (guint i = 0; i < trace->accesses->len; i++)
    n_writes += g_array_index (trace->accesses, ClsAccess, i).is_write != FALSE;
  n_reads = trace->accesses->len - n_writes;

  reads = g_strdup_printf (ngettext ("%u read", "%u reads", n_reads), n_reads);
  writes = g_strdup_printf (ngettext ("%u write", "%u writes", n_writes), n_writes);
  return g_strjoin (", ", reads, writes, NULL);
}

const char *
cls_comparison_format_expected (const ClsComparison *comparison, ClsType type, gsize row, gsize column,
                                char text[CLS_NUMBER_TEXT_SIZE])
{
  const ClsNumber expected = cls_matrix_get (comparison->expected, row, column);

  return cls_type_format (
      cls_type_holds (type, expected) ? type : cls_matrix_get_element_type (comparison->expected), expected,
      text);
}

char *
cls_describe_seconds (double seconds)
{
  if (seconds < 0.9995e-3)
    return g_strdup_printf (_ ("%.3g µs"), seconds * 1e6);
  if (seconds < 0.9995)
    return g_strdup_printf (_ ("%.3g ms"), seconds * 1e3);
  return g_strdup_printf (_ ("%.3g s"), seconds);
}
