#include "cls-finding.h"

ClsFinding *
cls_finding_new (ClsKind kind, ClsSeverity severity, const char *format, ...)
{
  ClsFinding *self = g_new (ClsFinding, 1);
  va_list arguments;

  *self = (ClsFinding){ .kind = kind, .severity = severity, .launch = -1, .buffer = -1, .object = -1 };
  va_start (arguments, format);
  self->message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return self;
}

#define EACH_STRING(finding)                                                                                 \
  {                                                                                                          \
    &(finding)->message, &(finding)->launch_label, &(finding)->buffer_name, &(finding)->file,                \
        &(finding)->source_line, &(finding)->other_file, &(finding)->other_source_line, &(finding)->fix,     \
        &(finding)->diff                                                                                     \
  }

ClsFinding *
cls_finding_copy (const ClsFinding *self)
{
  ClsFinding *copy = g_memdup2 (self, sizeof *self);
  char **strings[] = EACH_STRING (copy);

  for (gsize i = 0; i < G_N_ELEMENTS (strings); i++)
    *strings[i] = g_strdup (*strings[i]);
  if (copy->mended != NULL)
    cls_case_ref (copy->mended);
  return copy;
}

void
cls_finding_free (ClsFinding *self)
{
  char **strings[] = EACH_STRING (self);

  for (gsize i = 0; i < G_N_ELEMENTS (strings); i++)
    g_free (*strings[i]);
  g_clear_pointer (&self->mended, cls_case_unref);
  g_free (self);
}

void
cls_finding_place (ClsFinding *self, const ClsRun *run, guint launch, const ClsLocation *location)
{
  const ClsProgram *program = run->launches[launch].program;

  self->launch = (int) launch;
  g_free (self->launch_label);
  self->launch_label = g_strdup (cls_case_get_launch (run->kase, launch)->label);
  if (location == NULL)
    return;

  g_autofree char *old_file = g_steal_pointer (&self->file);
  g_autofree char *old_line = g_steal_pointer (&self->source_line);

  self->file = g_strdup (location->file);
  self->line = location->line;
  self->source_line = program != NULL ? cls_program_dup_line (program, location) : NULL;
}

char *
cls_name_cell (const char *name, const ClsLayout *layout, gint64 index)
{
  gint64 row, column;

  if (cls_layout_locate (layout, index, &row, &column) == CLS_ZONE_OUTSIDE || layout->stored_rows == 1
      || layout->stored_columns == 1)
    return g_strdup_printf ("%s[%" G_GINT64_FORMAT "]", name, index);
  return g_strdup_printf ("%s[%" G_GINT64_FORMAT ", %" G_GINT64_FORMAT "]", name, row, column);
}

const char *
cls_kind_get_name (ClsKind kind)
{
  static const char *const names[CLS_N_KINDS] = {
    [CLS_KIND_BUILD_ERROR] = "build-error",
    [CLS_KIND_UNKNOWN_KERNEL] = "unknown-kernel",
    [CLS_KIND_ARGUMENT_MISMATCH] = "argument-mismatch",
    [CLS_KIND_INVALID_LAUNCH] = "invalid-launch",
    [CLS_KIND_API_ERROR] = "api-error",
    [CLS_KIND_TIMEOUT] = "timeout",
    [CLS_KIND_CRASH] = "crash",
    [CLS_KIND_BARRIER_DIVERGENCE] = "barrier-divergence",
    [CLS_KIND_OUT_OF_BOUNDS] = "out-of-bounds",
    [CLS_KIND_ACCESS_VIOLATION] = "access-violation",
    [CLS_KIND_RACE] = "race",
    [CLS_KIND_UNINITIALIZED_READ] = "uninitialized-read",
    [CLS_KIND_PADDING_ACCESS] = "padding-access",
    [CLS_KIND_UNWRITTEN_OUTPUT] = "unwritten-output",
    [CLS_KIND_WRONG_RESULT] = "wrong-result",
    [CLS_KIND_NOT_FINITE] = "not-finite",
    [CLS_KIND_UNTRACED] = "untraced",
    [CLS_KIND_ROUNDING] = "rounding",
    [CLS_KIND_PERFORMANCE] = "performance",
  };

  return names[kind];
}

const char *
cls_severity_get_name (ClsSeverity severity)
{
  static const char *const names[] = { "error", "warning", "note" };

  return names[severity];
}

const char *
cls_cause_get_name (ClsCause cause)
{
  static const char *const names[CLS_N_CAUSES] = {
    [CLS_CAUSE_NONE] = "none",
    [CLS_CAUSE_LAUNCH_DIMENSIONS] = "launch-dimensions",
    [CLS_CAUSE_LAUNCH_TOO_SMALL] = "launch-too-small",
    [CLS_CAUSE_MISSING_GUARD] = "missing-guard",
    [CLS_CAUSE_SWAPPED_DIMENSIONS] = "swapped-dimensions",
    [CLS_CAUSE_WRONG_STRIDE] = "wrong-stride",
    [CLS_CAUSE_PADDING_IGNORED] = "padding-ignored",
    [CLS_CAUSE_ORDER_MISMATCH] = "order-mismatch",
    [CLS_CAUSE_OFF_BY_ONE] = "off-by-one",
    [CLS_CAUSE_WRONG_ID] = "wrong-id",
    [CLS_CAUSE_BUFFER_TOO_SMALL] = "buffer-too-small",
    [CLS_CAUSE_GROUP_SIZE] = "group-size",
    [CLS_CAUSE_MISSING_BARRIER] = "missing-barrier",
    [CLS_CAUSE_CROSS_GROUP_SYNC] = "cross-group-sync",
    [CLS_CAUSE_UNSYNCHRONIZED_UPDATE] = "unsynchronized-update",
    [CLS_CAUSE_CONDITIONAL_BARRIER] = "conditional-barrier",
    [CLS_CAUSE_MISSING_INITIALIZATION] = "missing-initialization",
    [CLS_CAUSE_TYPE_MISMATCH] = "type-mismatch",
    [CLS_CAUSE_ARGUMENT_ORDER] = "argument-order",
    [CLS_CAUSE_ACCESS_FLAG] = "access-flag",
    [CLS_CAUSE_ADDRESS_SPACE] = "address-space",
    [CLS_CAUSE_PRECISION] = "precision",
    [CLS_CAUSE_ZERO_PIVOT] = "zero-pivot",
  };

  return names[cause];
}
