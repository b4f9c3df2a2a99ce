/* Dresses seeded matrices in every mix of what tables come with. Each must read as itself, or be refused
 * as ambiguous. */
#include "cls-matrix-file.h"

typedef struct
{
  GRand *random;
  GString *text;
  const char *separator, *line_end;
  char point;
  gboolean quoted, has_labels, has_index, has_header, has_trailing_separator;
} Table;

#define PICK(table, choices) ((choices)[g_rand_int_range ((table)->random, 0, G_N_ELEMENTS (choices))])

static gboolean
one_in (const Table *table, int chances)
{
  return g_rand_int_range (table->random, 0, chances) == 0;
}

static void
add_field (const Table *table, const char *text, gboolean is_last)
{
  gboolean quoted = table->quoted || strchr (text, *table->separator) != NULL
                    || (*text == '\0' && *table->separator == ' ');

  g_string_append_printf (table->text, quoted ? "\"%s\"" : "%s", text);
  if (!is_last || table->has_trailing_separator)
    g_string_append (table->text, table->separator);
  if (is_last)
    g_string_append (table->text, table->line_end);
}

static void
add_top (const Table *table, int columns)
{
  static const char *const titles[] = {
    "Results", "Stiffness matrix for run 12", "Measured on 2024-03-05, by hand", "A =",
    "# 1 2 3", "Table 2: weights (kg)"
  };
  static const char *const names[] = { "x", "mass [kg]", "V1", "Größe", "t (s)", "2nd try", "a, b", "e" };

  if (one_in (table, 3))
    g_string_append_printf (table->text, "%s%s%s", PICK (table, titles), table->line_end,
                            one_in (table, 2) ? table->line_end : "");
  if (!table->has_header)
    return;

  if (table->has_labels || table->has_index)
    add_field (table, table->has_index || one_in (table, 2) ? "" : "name", FALSE);
  for (int column = 0; column < columns; column++)
    add_field (table, PICK (table, names), column + 1 == columns);
}

static void
add_row (const Table *table, int row, int columns, double *values)
{
  static const char *const labels[] = { "north", "New York", "r2", "2024-01-31", "Smith, J.", "élan" };
  static const char *const formats[] = { "%g", "%.2f", "%.4E", "%.3f" };
  const char *format = PICK (table, formats);
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_snprintf (text, sizeof text, "%d", row);
  if (table->has_labels || table->has_index)
    add_field (table, table->has_index ? text : PICK (table, labels), FALSE);

  for (int column = 0; column < columns; column++)
    {
      values[column] = g_rand_int_range (table->random, -4000, 4000) / 4.0;
      g_ascii_formatd (text, sizeof text, format, values[column]);
      add_field (table, g_strdelimit (text, ".", table->point), column + 1 == columns);
    }
  if (one_in (table, 10))
    g_string_append (table->text, table->line_end);
}

static void
check_table (GRand *random)
{
  static const char *const separators[] = { ",", ", ", ";", "\t", " ", "   ", "|" };
  static const char *const line_ends[] = { "\n", "\r\n" };
  g_autoptr (GString) text = g_string_new (NULL);
  Table table = { .random = random, .text = text };
  int rows = g_rand_int_range (random, 2, 7), columns = g_rand_int_range (random, 2, 6);
  double values[6 * 5];
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (ClsMatrix) expected = NULL, read = NULL;

  table.separator = PICK (&table, separators);
  table.line_end = PICK (&table, line_ends);
  table.point = one_in (&table, 3) ? ',' : '.';
  table.quoted = one_in (&table, 6);
  table.has_header = one_in (&table, 2);
  table.has_labels = one_in (&table, 4);
  table.has_index = table.has_header && !table.has_labels && one_in (&table, 3);
  table.has_trailing_separator = one_in (&table, 6);

  add_top (&table, columns);
  for (int row = 0; row < rows; row++)
    add_row (&table, row, columns, values + row * columns);

  bytes = g_bytes_new (text->str, text->len);
  expected = cls_matrix_new_from_doubles (CLS_TYPE_DOUBLE, rows, columns, values);
  read = cls_matrix_parse (bytes, NULL, NULL, &error);
  if (read != NULL ? !cls_matrix_equal (read, expected)
                   : strstr (error->message, "may be a decimal mark") == NULL)
    g_test_fail_printf ("%s:\n%s", error != NULL ? error->message : "misread", text->str);
}

static void
test_dressed_tables (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (6);

  for (int round = 0; round < (g_test_slow () ? 10000 : 2000) && !g_test_failed (); round++)
    check_table (random);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/matrix/table/any-mix-of-dressings", test_dressed_tables);
  return g_test_run ();
}
