/* Numbers as programs and people write them, whatever the locale. */
#pragma once

#include "cls-text.h"
#include "cls-type.h"

typedef enum
{
  CLS_NUMERAL_INTEGER,  /* written as one, and within 64 bits; also true and false */
  CLS_NUMERAL_REAL,     /* NaN and the infinities too */
  CLS_NUMERAL_MISSING,  /* NA, None, null and so on; the value is NaN */
  CLS_NUMERAL_OVERFLOW, /* finite, but past the range of a double */
} ClsNumeralKind;

typedef struct
{
  ClsNumeralKind kind;
  double real;       /* correctly rounded */
  guint64 magnitude; /* the exact absolute value of an integer, or of a large whole real; else 0 */
} ClsNumeral;

/* Reads the number that @text starts with, and returns where it ends, or NULL. @point is the decimal mark. */
const char *cls_numeral_scan (ClsSlice text, char point, ClsNumeral *numeral);

/* The same with a decimal point and the suffixes and names of source code: 1.5f, 3UL, 1.0_dp, np.nan. */
const char *cls_numeral_scan_code (ClsSlice text, ClsNumeral *numeral);

/* Whether all of @text is a number with a decimal point. */
gboolean cls_numeral_parse (ClsSlice text, ClsNumeral *numeral);

/* Whether all of @text is a whole number from 0 up, in digits. Past 64 bits it gives G_MAXSIZE. */
gboolean cls_numeral_parse_count (ClsSlice text, gsize *count);

ClsNumber cls_numeral_get_value (const ClsNumeral *self);
