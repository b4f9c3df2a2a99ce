/* Which rows and columns of a table are data. */
#pragma once

#include "cls-survey.h"

typedef struct
{
  gsize first_line; /* of the data; 0 where there is none */
  gsize n_titles;
  gboolean has_header;
  gsize n_subheaders; /* further rows of the header, as pandas writes for columns in groups */
  gsize n_named;      /* the fields up to the last that the header names */

  gsize n_skipped;          /* leading fields that are not data */
  gsize n_empty;            /* how many of those, from the left, hold nothing at all */
  gboolean has_word_labels; /* among blanks, labels take as many words as they like */

  gsize n_fields; /* in a row, the skipped ones too */
  gsize columns;  /* of data, without the empty ones at the right */

  gsize stated_rows;           /* what a first line such as "3 4" says, or 0 */
  gboolean has_only_fractions; /* as pandas writes a table that has missing values */
  gboolean may_have_index;     /* the first column of data counts the rows, beside fractions */
  gboolean first_is_doubtful;  /* the first row of data could be a header */
} ClsTablePlan;

ClsTablePlan cls_table_plan_make (const ClsSurvey *survey, const ClsReadOptions *options);
