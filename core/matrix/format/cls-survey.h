/* Sniffs delimited text: which dialect it is in, and what its first rows are made of. */
#pragma once

#include "cls-fields.h"
#include "cls-reader.h"

#define CLS_MOST_LABEL_COLUMNS 16

typedef struct
{
  gsize line;
  gsize n_fields;
  gsize size; /* what must agree between rows: the number of fields, not counting a label's words where blanks
                 separate */
  gsize extent;        /* the fields up to the last that is not empty */
  gsize number_extent; /* the fields up to the last number; NA is none */
  gsize n_numbers, n_texts, n_quoted;
  gsize n_integers;       /* numbers written without a fraction or an exponent */
  gsize n_numbered_names; /* texts such as V1 */
  gsize n_leading_empty;
  guint texts, numbers; /* a bit for each of the first fields; NA is neither */

  gboolean first_is_quoted;
  gboolean is_clean;       /* it has numbers, and no text after the first of them */
  gboolean counts_up;      /* from the second field on, each is an integer one above the last */
  gsize n_repeated_names;  /* texts that are the same as the one before, as in the upper of two header rows */
  gboolean repeats_second; /* a later number equals the second field, as in the lower of two header rows */
  gboolean hides_numbers;  /* its text is numbers in a form that is not read: 12%, 1+2i */
  double first, second;    /* those fields' values, or NaN */
} ClsRowSummary;

typedef struct
{
  ClsTableDialect dialect;
  GArray *rows; /* of ClsRowSummary, for rows that hold anything */
  gsize size;   /* the most common among clean rows */

  gsize n_regular;          /* clean rows of that size */
  gsize n_evident, n_texts; /* how many of those are evidence for the dialect, and their text fields */
  gsize n_numbers;          /* in all rows */
  gsize n_fractions;        /* numbers with a decimal mark */
  gsize grouped_line, grouped_column; /* the first number with grouped thousands, or 0 */
  gsize n_text_columns;               /* past the dialect's width */
  gboolean has_labels;                /* the user says that the first column is no data */
  gboolean could_be_decimals;         /* each row is one number if its comma is a decimal mark */
} ClsSurvey;

/* Leaves the input at the first line of the table. Fails where the decimal mark is ambiguous. */
gboolean cls_survey_take (ClsSurvey *self, ClsReader *reader, GError **error);
void cls_survey_clear (ClsSurvey *self);

ClsRowSummary *cls_survey_get_row (const ClsSurvey *self, guint index);
gboolean cls_survey_is_regular (const ClsSurvey *self, const ClsRowSummary *row);

/* Whether the text stands for a number that is not read, such as 12%. Skipping it as a title or a label would
 * lose values. */
gboolean cls_field_hides_numbers (const ClsField *field);

/* Whether @line is blank, a comment or a ruled line. */
gboolean cls_line_is_filler (ClsSlice line);

/* Reads the next line that is no filler. */
gboolean cls_read_table_line (ClsReader *reader, ClsSlice *line);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ClsSurvey, cls_survey_clear)
