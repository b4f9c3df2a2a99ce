#include "cls-source-reader.h"

#include "cls-macros.h"
#include "cls-rewrite.h"
#include "cls-scan.h"

#define MAX_PROGRAMS 64

struct ClsSourceCache
{
  GHashTable *programs; /* by all that cls_source_read() is given */
  ClsMacros *macros;
};

ClsSourceCache *
cls_source_cache_new (void)
{
  ClsSourceCache *self = g_new (ClsSourceCache, 1);

  self->programs =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) cls_program_unref);
  self->macros = cls_macros_new ();
  return self;
}

void
cls_source_cache_free (ClsSourceCache *self)
{
  g_hash_table_unref (self->programs);
  cls_macros_free (self->macros);
  g_free (self);
}

void
cls_source_cache_trim (ClsSourceCache *self)
{
  if (g_hash_table_size (self->programs) > MAX_PROGRAMS)
    g_hash_table_remove_all (self->programs);
}

gboolean
cls_source_cache_distrust_macros (ClsSourceCache *self)
{
  if (!cls_macros_distrust (self->macros))
    return FALSE;
  g_hash_table_remove_all (self->programs);
  return TRUE;
}

static ClsProgram *
rewrite_for_device (ClsContext *context, const ClsRewriteInput *input, ClsReading reading, GError **error)
{
  static const char *const standards[CLS_N_READINGS] = { "CL1.2", "CL3.0", "CL2.0", "CL1.2" };
  const ClsDevice *device = context->device;
  g_autoptr (GPtrArray) macros = cls_macros_list_standard (device);
  const ClsDialect dialect = {
    .standard = standards[reading],
    .is_lenient = reading == CLS_READING_LENIENT,
    .extensions = device->extensions,
    .address_bits = device->address_bits,
    .macros = macros,
    .has_wide_atomics = cls_device_has_extension (device, "cl_khr_int64_base_atomics"),
    .has_serial_groups = device->kind == CLS_DEVICE_CPU,
  };

  /* Other macros may include other files, which test further names. */
  for (;;)
    {
      g_autoptr (ClsProgram) program = cls_rewrite (input, &dialect, context->cancellable, error);
      gboolean added;

      if (program == NULL
          || !cls_macros_learn (context->sources->macros, context, program, input->options, macros, &added,
                                error))
        return NULL;
      if (!added)
        return g_steal_pointer (&program);
    }
}

ClsProgram *
cls_source_read (ClsContext *context, const ClsCase *kase, guint source, const char *options,
                 ClsReading reading, GError **error)
{
  const ClsSource *file = cls_case_get_source (kase, source);
  const ClsRewriteInput input = { file->path, file->text, kase->folder, options != NULL ? options : "" };
  g_autofree char *key = g_strdup_printf ("%d\n%s\n%s\n%s", reading, input.path, input.options, input.text);
  g_autofree char *key_in_folder = g_strjoin ("\n", key, kase->folder, NULL);
  ClsLexeme cursor = cls_lexeme_first (file->text);
  const gboolean may_include = cls_scan_include (&cursor, &(ClsInclude){ 0 });
  ClsProgram *program = g_hash_table_lookup (context->sources->programs, may_include ? key_in_folder : key);

  /* An include that was missing may be there by now. */
  if (program != NULL && program->plain != NULL && cls_program_is_current (program))
    return cls_program_ref (program);

  program = rewrite_for_device (context, &input, reading, error);
  if (program == NULL)
    g_prefix_error (error, "%s: ", file->path);
  else
    g_hash_table_insert (context->sources->programs,
                         may_include ? g_steal_pointer (&key_in_folder) : g_steal_pointer (&key),
                         cls_program_ref (program));
  return program;
}
