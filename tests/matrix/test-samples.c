/* Reads every sample of samples.txt, in each encoding and with each line ending. */
#include "cls-matrix-file.h"

typedef struct
{
  GString *text;
  ClsReadOptions options;
  char *result, *error, *remark;
} Sample;

static void
free_sample (gpointer data)
{
  Sample *sample = data;

  g_string_free (sample->text, TRUE);
  g_free ((char *) sample->options.array);
  g_free (sample->result);
  g_free (sample->error);
  g_free (sample->remark);
  g_free (sample);
}

static void
assert_contains (const char *text, const char *part)
{
  if (text == NULL || strstr (text, part) == NULL)
    g_test_fail_printf ("\"%s\" lacks \"%s\"", text != NULL ? text : "", part);
}

static void
check_bytes (const Sample *sample, const char *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (GError) error = NULL;
  g_autofree char *remarks = NULL, *values = NULL, *result = NULL;
  g_autoptr (ClsMatrix) matrix = cls_matrix_parse (bytes, &sample->options, &remarks, &error);
  g_auto (GStrv) parts = NULL;

  if (matrix == NULL)
    {
      assert_contains (error->message, sample->error != NULL ? sample->error : "(no error)");
      return;
    }

  /* The samples do not care for the sign of a NaN. */
  values = cls_matrix_to_values (matrix);
  parts = g_strsplit (values, "-nan", -1);
  g_free (values);
  values = g_strjoinv ("nan", parts);
  result = g_strjoin (" ", cls_type_get_name (cls_matrix_get_element_type (matrix)), values, NULL);
  g_assert_cmpstr (result, ==, sample->result);
  if (sample->remark != NULL)
    assert_contains (remarks, sample->remark);
  else
    g_assert_cmpstr (remarks, ==, NULL);
}

static void
check_encodings (const Sample *sample, const char *text)
{
  static const char *const charsets[] = { "UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE" };
  g_autofree char *marked = g_strconcat ("\xef\xbb\xbf", text, NULL);

  check_bytes (sample, text, strlen (text));
  for (gsize i = 0; i < G_N_ELEMENTS (charsets) && g_utf8_validate (text, -1, NULL) && !g_test_failed (); i++)
    {
      gsize size;
      g_autofree char *encoded = g_convert (marked, -1, charsets[i], "UTF-8", NULL, &size, NULL);

      check_bytes (sample, encoded, size);
    }
}

static void
test_sample (gconstpointer data)
{
  static const char *const endings[] = { "\n", "\r\n", "\r" };
  const Sample *sample = data;

  for (gsize i = 0; i < G_N_ELEMENTS (endings) && !g_test_failed (); i++)
    {
      g_autoptr (GString) text = g_string_new (sample->text->str);

      g_string_replace (text, "\n", endings[i], 0);
      check_encodings (sample, text->str);
      if (!g_test_failed ())
        check_bytes (sample, text->str, text->len - strlen (endings[i]));
    }
}

static void
set_option (ClsReadOptions *options, const char *option)
{
  ClsChoice choice = g_str_has_prefix (option, "no-") ? CLS_CHOICE_NO : CLS_CHOICE_YES;

  if (g_str_has_suffix (option, "header"))
    options->header = choice;
  else if (g_str_has_suffix (option, "labels"))
    options->labels = choice;
  else if (g_str_has_prefix (option, "decimal-"))
    options->decimal_mark = g_str_has_suffix (option, "comma") ? ',' : '.';
  else if (g_str_has_prefix (option, "array="))
    options->array = g_strdup (strchr (option, '=') + 1);
  else
    options->has_type = cls_type_from_name (option, &options->type);
}

static void
add_line (Sample *sample, const char *line)
{
  if (g_str_has_prefix (line, "--- option "))
    set_option (&sample->options, line + strlen ("--- option "));
  else if (g_str_has_prefix (line, "--- error "))
    sample->error = g_strdup (line + strlen ("--- error "));
  else if (g_str_has_prefix (line, "--- remark "))
    sample->remark = g_strdup (line + strlen ("--- remark "));
  else if (g_str_has_prefix (line, "--- "))
    sample->result = g_strdup (line + strlen ("--- "));
  else
    {
      g_autofree char *plain = g_strcompress (line);

      g_string_append_printf (sample->text, "%s\n", plain);
    }
}

int
main (int argc, char **argv)
{
  g_autofree char *path = NULL, *contents = NULL;
  g_auto (GStrv) lines = NULL;
  Sample *sample = NULL;

  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  path = g_test_build_filename (G_TEST_DIST, "matrix", "samples.txt", NULL);
  if (!g_file_get_contents (path, &contents, NULL, NULL))
    g_error ("samples.txt is missing");

  lines = g_strsplit (g_strchomp (contents), "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    if (g_str_has_prefix (*line, "=== "))
      {
        g_autofree char *name = g_strconcat ("/matrix/", *line + strlen ("=== "), NULL);

        sample = g_new0 (Sample, 1);
        sample->text = g_string_new (NULL);
        g_test_add_data_func_full (name, sample, test_sample, free_sample);
      }
    else if (sample != NULL)
      add_line (sample, *line);
  return g_test_run ();
}
