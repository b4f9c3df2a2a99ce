/* A line diff by longest common subsequence. The changes are small, so the table covers only the lines
 * between the first and the last of them. */
#include "cls-diff.h"

#include "cls-case-file.h"

#include <string.h>

#define CONTEXT 1
#define MAX_TABLE 4000000

typedef struct
{
  char mark;         /* ' ', '-' or '+' */
  int before, after; /* the line in each text that it is, or stands before; from 0 */
} Step;

typedef struct
{
  GStrv before, after;
  GArray *steps;
} Diff;

static void
diff_clear (Diff *self)
{
  g_strfreev (self->before);
  g_strfreev (self->after);
  g_array_unref (self->steps);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Diff, diff_clear)

static GStrv
split_lines (const char *text)
{
  g_autofree char *body = g_strndup (text, strlen (text) - g_str_has_suffix (text, "\n"));

  return g_strsplit (body, "\n", -1);
}

/* Cell (i, j) is the longest common subsequence of @a from i and @b from j. NULL where that is too much. */
static int *
new_table (char **a, gsize n, char **b, gsize m)
{
  int *table = (n + 1) * (m + 1) <= MAX_TABLE ? g_new0 (int, (n + 1) * (m + 1)) : NULL;

  for (gsize i = n; table != NULL && i-- > 0;)
    for (gsize j = m; j-- > 0;)
      {
        int *cell = &table[i * (m + 1) + j];

        *cell = g_str_equal (a[i], b[j]) ? cell[m + 2] + 1 : MAX (cell[m + 1], cell[1]);
      }
  return table;
}

static Diff
compare (const char *before, const char *after)
{
  Diff diff = { split_lines (before), split_lines (after), g_array_new (FALSE, FALSE, sizeof (Step)) };
  int n = g_strv_length (diff.before), m = g_strv_length (diff.after), head = 0, end_n = n, end_m = m;
  g_autofree int *table = NULL;

  while (head < MIN (n, m) && g_str_equal (diff.before[head], diff.after[head]))
    head++;
  for (; MIN (end_n, end_m) > head && g_str_equal (diff.before[end_n - 1], diff.after[end_m - 1]); end_n--)
    end_m--;
  table = new_table (diff.before + head, end_n - head, diff.after + head, end_m - head);

  for (int i = 0, j = 0; i < n || j < m;)
    {
      Step step = { ' ', i, j };
      int width = end_m - head + 1;

      if (i < head || (i >= end_n && j >= end_m))
        step.mark = ' ';
      else if (i == end_n || j == end_m)
        step.mark = i == end_n ? '+' : '-';
      else if (!g_str_equal (diff.before[i], diff.after[j]))
        {
          const int *cell = table != NULL ? &table[(i - head) * width + j - head] : NULL;

          step.mark = cell == NULL || cell[width] >= cell[1] ? '-' : '+';
        }
      g_array_append_val (diff.steps, step);
      i += step.mark != '+';
      j += step.mark != '-';
    }
  return diff;
}

static gboolean
is_shown (const Diff *diff, int step)
{
  for (int i = MAX (0, step - CONTEXT); i <= step + CONTEXT && i < (int) diff->steps->len; i++)
    if (g_array_index (diff->steps, Step, i).mark != ' ')
      return TRUE;
  return FALSE;
}

static void
append_hunk (GString *text, const Diff *diff, const Step *steps, int n_steps)
{
  int n_before = 0, n_after = 0;

  for (int i = 0; i < n_steps; i++)
    {
      n_before += steps[i].mark != '+';
      n_after += steps[i].mark != '-';
    }
  g_string_append_printf (text, "@@ -%d,%d +%d,%d @@\n", steps->before + 1, n_before, steps->after + 1,
                          n_after);
  for (int i = 0; i < n_steps; i++)
    g_string_append_printf (text, "%c%s\n", steps[i].mark,
                            steps[i].mark == '+' ? diff->after[steps[i].after]
                                                 : diff->before[steps[i].before]);
}

static void
append_diff (GString *text, const char *name, const char *before, const char *after)
{
  g_auto (Diff) diff = compare (before, after);

  if (!g_str_equal (before, after))
    g_string_append_printf (text, "--- %s\n+++ %s\n", name, name);
  for (int first = 0, end; first < (int) diff.steps->len; first = end + 1)
    {
      for (end = first; end < (int) diff.steps->len && is_shown (&diff, end);)
        end++;
      if (end > first)
        append_hunk (text, &diff, &g_array_index (diff.steps, Step, first), end - first);
    }
}

char *
cls_diff_cases (const ClsCase *before, const ClsCase *after)
{
  g_autofree char *old_text = cls_case_to_text (before), *new_text = cls_case_to_text (after);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < MIN (before->sources->len, after->sources->len); i++)
    {
      const ClsSource *source = cls_case_get_source (before, i);

      append_diff (text, source->path, source->text, cls_case_get_source (after, i)->text);
    }
  append_diff (text, "case", old_text, new_text);
  return g_string_free (text, FALSE);
}

int
cls_diff_trace_line (const char *before, const char *after, int line)
{
  g_auto (Diff) diff = compare (before, after);
  int first_removed = -1;

  for (guint i = 0; i < diff.steps->len; i++)
    {
      const Step *step = &g_array_index (diff.steps, Step, i);

      if (step->mark == ' ')
        first_removed = -1;
      else if (step->mark == '-' && first_removed < 0)
        first_removed = step->before;
      if (step->mark != '-' && step->after == line - 1)
        return (first_removed >= 0 ? first_removed : step->before) + 1;
    }
  return line;
}
