#include "cls-options.h"
#include "cls-scan.h"

static const char *const switches[] = {
  "-cl-single-precision-constant",
  "-cl-denorms-are-zero",
  "-cl-fp32-correctly-rounded-divide-sqrt",
  "-cl-opt-disable",
  "-cl-strict-aliasing",
  "-cl-mad-enable",
  "-cl-no-signed-zeros",
  "-cl-unsafe-math-optimizations",
  "-cl-finite-math-only",
  "-cl-fast-relaxed-math",
  "-cl-uniform-work-group-size",
  NULL,
};

/* Defined by OpenCL, and of no consequence to what a kernel does. */
static const char *const idle_switches[] = { "-w", "-g", "-cl-kernel-arg-info", "-cl-no-subgroup-ifp", NULL };

/* Vendors' switches for warnings, messages and how hard the optimiser tries. */
#define IDLE_VENDOR_SWITCHES                                                                                 \
  "^(-O[0-3s]|-W(?!error)[a-z-]+|-cl-nv-(verbose|opt-level=\\d|maxrregcount=\\d+))$"

/* The device has the last word on which versions there are. */
#define STANDARD_SWITCH "^-cl-std=CL(\\d\\.\\d|C\\+\\+[\\d.]*)$"

static void
add_switch (ClsOptions *self, const char *word)
{
  if (g_strv_contains (switches, word))
    g_ptr_array_add (self->switches, g_strdup (word));
  else if (g_regex_match_simple (STANDARD_SWITCH, word, G_REGEX_RAW, 0))
    {
      g_free (self->standard);
      self->standard = g_strdup (strchr (word, '=') + 1);
    }
  else if (g_str_equal (word, "-Werror"))
    self->warnings_are_errors = TRUE;
  else if (!g_strv_contains (idle_switches, word)
           && !g_regex_match_simple (IDLE_VENDOR_SWITCHES, word, G_REGEX_RAW, 0))
    g_ptr_array_add (self->refused, g_strdup (word));
}

ClsOptions *
cls_options_parse (const char *text)
{
  ClsOptions *self = g_new0 (ClsOptions, 1);

  self->macros = g_ptr_array_new_with_free_func (g_free);
  self->folders = g_ptr_array_new_with_free_func (g_free);
  self->switches = g_ptr_array_new_with_free_func (g_free);
  self->refused = g_ptr_array_new_with_free_func (g_free);
  for (ClsOption option = CLS_OPTION_BEFORE (text); cls_scan_option (&option);)
    if (option.kind == CLS_OPTION_SWITCH)
      add_switch (self, option.value);
    else if (option.kind == CLS_OPTION_FOLDER && *option.value != '\0')
      g_ptr_array_add (self->folders, g_strdup (option.value));
    else if (g_ascii_isalpha (*option.value) || *option.value == '_')
      g_ptr_array_add (self->macros, g_strconcat ("-D", option.value, NULL));
    else
      g_ptr_array_add (self->refused, g_strndup (option.start, option.end - option.start));
  return self;
}

/* What follows @name in "NAME", "NAME=VALUE" or "NAME(a)=VALUE"; NULL where that defines another. */
static const char *
skip_name (const char *definition, const char *name)
{
  const char *rest = g_str_has_prefix (definition, name) ? definition + strlen (name) : NULL;

  return rest != NULL && strchr ("=(", *rest) != NULL ? rest : NULL;
}

const char *
cls_macro_arguments_find (const GPtrArray *arguments, const char *name)
{
  const char *found = NULL;

  for (guint i = arguments->len; found == NULL && i > 0; i--)
    found = skip_name ((const char *) arguments->pdata[i - 1] + strlen ("-D"), name);
  return found;
}

char *
cls_options_redefine (const char *text, const char *name, const char *value)
{
  const char *quote = strpbrk (value, " \t") != NULL ? "\"" : "";
  ClsOption option = CLS_OPTION_BEFORE (text);
  GString *result = g_string_new (NULL);
  const char *done = option.end;

  while (cls_scan_option (&option))
    if (option.kind == CLS_OPTION_DEFINE && skip_name (option.value, name) != NULL)
      {
        g_string_append_len (result, done, option.start - done);
        g_string_append_printf (result, "-D%s%.*s=%s%s%s", option.start[2] == ' ' ? " " : "",
                                (int) strcspn (option.value, "="), option.value, quote, value, quote);
        done = option.end;
      }
  return g_string_free (g_string_append (result, done), FALSE);
}

char *
cls_options_dup_switches (const ClsOptions *self)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < self->switches->len; i++)
    g_string_append_printf (text, " %s", (char *) self->switches->pdata[i]);
  if (self->standard != NULL)
    g_string_append_printf (text, " -cl-std=%s", self->standard);
  return g_string_free (text, FALSE);
}

void
cls_options_free (ClsOptions *self)
{
  g_ptr_array_unref (self->macros);
  g_ptr_array_unref (self->folders);
  g_ptr_array_unref (self->switches);
  g_ptr_array_unref (self->refused);
  g_free (self->standard);
  g_free (self);
}
