/* One line of delimited text, field by field. */
#pragma once

#include "cls-numeral.h"

typedef struct
{
  char separator;   /* a space stands for any run of blanks */
  char point;       /* the decimal mark */
  gboolean grouped; /* whether the other mark may group thousands */
  gsize width;      /* the fields after this many are columns of text, and not given; 0 for no limit */
} ClsTableDialect;

typedef enum
{
  CLS_FIELD_EMPTY,
  CLS_FIELD_NUMBER,
  CLS_FIELD_TEXT,
} ClsFieldKind;

typedef struct
{
  ClsFieldKind kind;
  ClsSlice text; /* without blanks and quotes around it */
  ClsNumeral numeral;
  gboolean quoted;
  gboolean grouped; /* a point or comma in it was taken to group thousands */
} ClsField;

/* Start with the dialect and the whole line. */
typedef struct
{
  const ClsTableDialect *dialect;
  ClsSlice rest;
  gboolean ended;
  gsize n_given;
} ClsFields;

/* FALSE after the last field. A comment after a number ends the line. */
gboolean cls_fields_next (ClsFields *self, ClsField *field);
