#include "cls-options.h"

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

/* Only double quotes group words, as in OpenCL; a shell's rules would spoil -DSEPARATOR=','. */
static GPtrArray *
split (const char *text)
{
  GPtrArray *words = g_ptr_array_new_with_free_func (g_free);

  while (*(text += strspn (text, " \t\r\n")) != '\0')
    {
      GString *word = g_string_new (NULL);

      for (gboolean quoted = FALSE; *text != '\0' && (quoted || !g_ascii_isspace (*text)); text++)
        if (text[0] == '\\' && text[1] == '"')
          g_string_append_c (word, *++text);
        else if (*text == '"')
          quoted = !quoted;
        else
          g_string_append_c (word, *text);
      g_ptr_array_add (words, g_string_free (word, FALSE));
    }
  return words;
}

ClsOptions *
cls_options_parse (const char *text)
{
  g_autoptr (GPtrArray) words = split (text != NULL ? text : "");
  ClsOptions *self = g_new0 (ClsOptions, 1);

  self->macros = g_ptr_array_new_with_free_func (g_free);
  self->folders = g_ptr_array_new_with_free_func (g_free);
  self->switches = g_ptr_array_new_with_free_func (g_free);
  self->refused = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < words->len; i++)
    {
      const char *word = words->pdata[i];
      gboolean takes_value = g_str_has_prefix (word, "-D") || g_str_has_prefix (word, "-I");
      const char *value = !takes_value                            ? ""
                          : word[2] == '\0' && i + 1 < words->len ? words->pdata[++i]
                                                                  : word + 2;

      if (*value != '\0' && word[1] == 'I')
        g_ptr_array_add (self->folders, g_strdup (value));
      else if (g_ascii_isalpha (*value) || *value == '_')
        g_ptr_array_add (self->macros, g_strconcat ("-D", value, NULL));
      else if (g_strv_contains (switches, word))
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
  return self;
}

gboolean
cls_options_define (const ClsOptions *self, const char *name)
{
  for (guint i = 0; i < self->macros->len; i++)
    {
      const char *defined = (const char *) self->macros->pdata[i] + strlen ("-D");

      if (g_str_has_prefix (defined, name) && strchr ("=(", defined[strlen (name)]) != NULL)
        return TRUE;
    }
  return FALSE;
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
