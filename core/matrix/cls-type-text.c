/* The shortest text for a number: print it with ever more digits, until it reads back as the same. */
#include "cls-type.h"

#include <float.h>
#include <math.h>

/* Whole numbers below this are written out, even where an exponent would be shorter. */
#define LARGE 1e9

/* Trying fewer digits than this would find nothing shorter, because %g drops trailing zeros. That does not
 * hold for subnormal numbers, which have less precision, or for large ones, where the zeros are kept. */
static int
count_digits_to_try_first (ClsType type, double magnitude)
{
  const double smallest_normal = type == CLS_TYPE_DOUBLE  ? DBL_MIN
                                 : type == CLS_TYPE_FLOAT ? FLT_MIN
                                                          : 0x1p-14;

  if (magnitude < smallest_normal || magnitude >= LARGE)
    return 1;
  return type == CLS_TYPE_DOUBLE ? DBL_DIG : type == CLS_TYPE_FLOAT ? FLT_DIG : 3;
}

static void
write_shortest (ClsType type, double magnitude, char *text, int size)
{
  for (int digits = count_digits_to_try_first (type, magnitude);; digits++)
    {
      const char format[] = { '%', '.', (char) ('0' + digits / 10), (char) ('0' + digits % 10), 'g', '\0' };

      g_ascii_formatd (text, size, format, magnitude);
      if (digits == DBL_DECIMAL_DIG || cls_type_round (type, g_ascii_strtod (text, NULL)) == magnitude)
        return;
    }
}

const char *
cls_type_format (ClsType type, ClsNumber value, char text[CLS_NUMBER_TEXT_SIZE])
{
  const ClsNumber rounded = cls_type_round (type, value), magnitude = fabsl (rounded);
  const int size = CLS_NUMBER_TEXT_SIZE - 1;
  char *body = text;

  if (signbit (rounded))
    *body++ = '-';

  if (!isfinite (magnitude))
    g_stpcpy (body, isnan (magnitude) ? "nan" : "inf");
  else if (!cls_type_is_float (type) || (magnitude < LARGE && magnitude == rintl (magnitude)))
    g_snprintf (body, size, "%" G_GUINT64_FORMAT, (guint64) magnitude);
  else
    write_shortest (type, (double) magnitude, body, size);
  return text;
}
