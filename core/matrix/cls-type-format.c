/* The shortest text for a number: round it to ever more digits, until those read back as the same. */
#include "cls-numeral.h"

#include <float.h>
#include <math.h>

#define MOST_DIGITS 20

/* Writes @number to end at @end, and returns its start. */
static char *
write_digits (guint64 number, char *end)
{
  do
    *--end = (char) ('0' + number % 10);
  while ((number /= 10) > 0);
  return end;
}

/* @magnitude is positive. Returns its digits, and in @exponent their power of ten. */
static guint64
find_shortest (ClsType type, double magnitude, int *exponent)
{
  /* Text of this many digits always survives the type, so any shorter form shows as trailing zeros. */
  int sure_digits = type == CLS_TYPE_DOUBLE ? DBL_DIG : type == CLS_TYPE_FLOAT ? FLT_DIG : 3;
  double smallest_normal = type == CLS_TYPE_DOUBLE ? DBL_MIN : type == CLS_TYPE_FLOAT ? FLT_MIN : 0x1p-14;

  /* One digit less to start with, as the logarithm may be off by one near a power of ten. */
  *exponent = (int) floor (log10 (magnitude)) + 1 - (magnitude < smallest_normal ? 0 : sure_digits - 1);
  for (;; --*exponent)
    {
      guint64 digits = (guint64) llrintl (cls_number_scale (magnitude, -*exponent));
      double back = cls_decimal_to_double (digits, *exponent);

      if (type == CLS_TYPE_DOUBLE ? back == magnitude : cls_type_round (type, back) == magnitude)
        return digits;
    }
}

/* Like printf's %g: with an exponent only where the number is very large or small. */
static void
write_decimal (guint64 number, int exponent, char *text)
{
  char buffer[MOST_DIGITS + 1] = "";
  const char *digits;
  int length, point;

  for (; number > 0 && number % 10 == 0; exponent++)
    number /= 10;
  digits = write_digits (number, buffer + MOST_DIGITS);
  length = (int) (buffer + MOST_DIGITS - digits);
  point = length + exponent;

  if (point < -3 || point > MAX (length, 9))
    {
      g_snprintf (text, CLS_NUMBER_TEXT_SIZE - 1, "%c%s%se%+03d", digits[0], length > 1 ? "." : "",
                  digits + 1, point - 1);
      return;
    }
  for (int i = MIN (point - 1, 0); i < MAX (length, point); i++)
    {
      if (i == point)
        *text++ = '.';
      *text++ = i >= 0 && i < length ? digits[i] : '0';
    }
  *text = '\0';
}

const char *
cls_type_format (ClsType type, ClsNumber value, char text[CLS_NUMBER_TEXT_SIZE])
{
  ClsNumber rounded = cls_type_round (type, value), magnitude = fabsl (rounded);
  char *body = text;

  if (signbit (rounded))
    *body++ = '-';

  if (!isfinite (magnitude))
    g_stpcpy (body, isnan (magnitude) ? "nan" : "inf");
  else if (!cls_type_is_float (type) || (magnitude < 1e9 && magnitude == rintl (magnitude)))
    {
      char buffer[MOST_DIGITS + 1] = "";

      g_stpcpy (body, write_digits ((guint64) magnitude, buffer + MOST_DIGITS));
    }
  else
    {
      int exponent;
      guint64 digits = find_shortest (type, (double) magnitude, &exponent);

      write_decimal (digits, exponent, body);
    }
  return text;
}
