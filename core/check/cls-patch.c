#include "cls-patch.h"

static void
line_clear (gpointer data)
{
  ClsPatchLine *line = data;

  g_free (line->file);
  g_free (line->text);
}

GArray *
cls_patch_new (void)
{
  GArray *patch = g_array_new (FALSE, FALSE, sizeof (ClsPatchLine));

  g_array_set_clear_func (patch, line_clear);
  return patch;
}

void
cls_patch_add (GArray *patch, char mark, const char *file, int line, const char *text)
{
  const ClsPatchLine added = { mark, g_strdup (file), line, g_strdup (text) };

  g_array_append_val (patch, added);
}

char *
cls_patch_to_text (const GArray *patch)
{
  if (patch == NULL)
    return NULL;

  GString *diff = g_string_new (NULL);
  const char *file = NULL;
  int growth = 0; /* of the file, by the hunks so far */

  for (guint i = 0; i < patch->len;)
    {
      const ClsPatchLine *first = &g_array_index (patch, ClsPatchLine, i);
      g_autoptr (GString) hunk = g_string_new (NULL);
      int n_before = 0, n_after = 0;
      gboolean has_change = FALSE;

      for (const ClsPatchLine *line = first; i < patch->len; i++, line++)
        {
          if (line->line != first->line + n_before || !g_str_equal (line->file, first->file))
            break;
          n_before += line->mark != '+' ? 1 : 0;
          n_after += line->mark != '-' ? 1 : 0;
          g_string_append_printf (hunk, "%c%s\n", line->mark, line->text);
          has_change |= line->mark != ' ';
        }
      /* Moving a patch to the user's files can part a line of context from its change. */
      if (!has_change)
        continue;
      if (g_strcmp0 (file, first->file) != 0)
        {
          file = first->file;
          growth = 0;
          g_string_append_printf (diff, "--- %s\n+++ %s\n", file, file);
        }
      g_string_append_printf (diff, "@@ -%d,%d +%d,%d @@\n%s", first->line, n_before, first->line + growth,
                              n_after, hunk->str);
      growth += n_after - n_before;
    }
  return g_string_free (diff, FALSE);
}

GArray *
cls_patch_parse (const char *diff)
{
  if (diff == NULL)
    return NULL;

  g_auto (GStrv) lines = g_strsplit (diff, "\n", -1);
  GArray *patch = cls_patch_new ();
  const char *file = "";
  guint number = 0;

  for (char **line = lines; *line != NULL; line++)
    if (g_str_has_prefix (*line, "+++ "))
      file = *line + strlen ("+++ ");
    else if (g_str_has_prefix (*line, "@@ -"))
      number = (guint) g_ascii_strtoull (*line + strlen ("@@ -"), NULL, 10);
    else if (**line == '+')
      cls_patch_add (patch, '+', file, (int) number, *line + 1);
    else if (**line != '\0' && !g_str_has_prefix (*line, "--- "))
      cls_patch_add (patch, **line, file, (int) number++, *line + 1);
  return patch;
}
