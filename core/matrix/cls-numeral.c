/* Most numbers have at most 19 digits and a small exponent. Those take one multiplication or division
 * in long double, which is several times faster than strtod() and gives the same bits. */
#include "cls-numeral.h"

#include <math.h>

#define LARGEST_EXACT_POWER 27
#define LARGEST_EXPONENT 100000

/* The digits that fit 64 bits, and the power of ten that goes with them. */
typedef struct
{
  guint64 digits;
  gint64 exponent;
  gboolean full, inexact;
} Decimal;

static const ClsNumber powers_of_ten[LARGEST_EXACT_POWER + 1] = {
  1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
  1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L,
};

/* In any letter case. A word comes before those that it starts with. */
static const struct
{
  const char *text;
  ClsNumeral numeral;
} words[] = {
  { "infinity", { CLS_NUMERAL_REAL, INFINITY, 0 } }, { "inf", { CLS_NUMERAL_REAL, INFINITY, 0 } },
  { "∞", { CLS_NUMERAL_REAL, INFINITY, 0 } },        { "nan(ind)", { CLS_NUMERAL_REAL, NAN, 0 } },
  { "nan(snan)", { CLS_NUMERAL_REAL, NAN, 0 } },     { "nan", { CLS_NUMERAL_REAL, NAN, 0 } },
  { "1.#inf", { CLS_NUMERAL_REAL, INFINITY, 0 } },   { "1.#ind", { CLS_NUMERAL_REAL, NAN, 0 } },
  { "1.#qnan", { CLS_NUMERAL_REAL, NAN, 0 } },       { "true", { CLS_NUMERAL_INTEGER, 1, 1 } },
  { "false", { CLS_NUMERAL_INTEGER, 0, 0 } },        { "na", { CLS_NUMERAL_MISSING, NAN, 0 } },
  { "n/a", { CLS_NUMERAL_MISSING, NAN, 0 } },        { "#n/a", { CLS_NUMERAL_MISSING, NAN, 0 } },
  { "<na>", { CLS_NUMERAL_MISSING, NAN, 0 } },       { "none", { CLS_NUMERAL_MISSING, NAN, 0 } },
  { "null", { CLS_NUMERAL_MISSING, NAN, 0 } },
};

static inline gboolean
is_digit (const char *at, const char *end)
{
  return at < end && (guint) (*at - '0') < 10;
}

ClsNumber
cls_number_scale (ClsNumber value, int exponent)
{
  if (ABS (exponent) > LARGEST_EXACT_POWER)
    return value * powl (10, exponent);
  return exponent < 0 ? value / powers_of_ten[-exponent] : value * powers_of_ten[exponent];
}

G_GNUC_NO_INLINE static double
convert_wide (guint64 digits, int exponent)
{
  char text[CLS_NUMBER_TEXT_SIZE];

  if (ABS (exponent) <= LARGEST_EXACT_POWER)
    {
      /* Rounding twice goes wrong only where the first lands halfway between two doubles. */
      ClsNumber wide = cls_number_scale (digits, exponent);
      double nearest = (double) wide;
      ClsNumber opposite = wide + (wide - nearest);

      if (wide == nearest || opposite != (double) opposite)
        return nearest;
    }

  g_snprintf (text, sizeof text, "%" G_GUINT64_FORMAT "e%d", digits, exponent);
  return g_ascii_strtod (text, NULL);
}

double
cls_decimal_to_double (guint64 digits, int exponent)
{
  static const double powers[] = { 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                   1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22 };

  /* Where both are exact as doubles, one operation rounds correctly. */
  if (digits >= (guint64) 1 << 53 || ABS (exponent) >= (int) G_N_ELEMENTS (powers))
    return convert_wide (digits, exponent);
  return exponent < 0 ? (double) digits / powers[-exponent] : (double) digits * powers[exponent];
}

/* Typeset text has a minus sign or a dash of its own. Signs come at random, so no branch hangs on a
 * plain one. */
static inline const char *
scan_sign (const char *at, const char *end, gboolean *negative)
{
  char first = at < end ? *at : '\0';

  if (first == '\xe2' && end - at >= 3 && (memcmp (at, "−", 3) == 0 || memcmp (at, "–", 3) == 0))
    {
      *negative = TRUE;
      return at + 3;
    }
  *negative = first == '-';
  return at + ((first == '-') | (first == '+'));
}

static inline const char *
scan_digits (const char *at, const char *end, gboolean fraction, Decimal *decimal)
{
  const char *start = at;
  guint64 digits = decimal->digits;

  for (; is_digit (at, end) && digits < G_MAXUINT64 / 10; at++)
    digits = digits * 10 + (guint) (*at - '0');
  if (is_digit (at, end) && !decimal->full && digits == G_MAXUINT64 / 10 && *at <= '5')
    digits = digits * 10 + (guint) (*at++ - '0');
  decimal->digits = digits;
  decimal->exponent -= fraction ? at - start : 0;

  for (; is_digit (at, end); at++)
    {
      decimal->full = TRUE;
      decimal->inexact |= *at != '0';
      decimal->exponent += !fraction;
    }
  return at;
}

/* Fortran writes D or Q for E, and drops the letter to make room for a third digit: 0.25-100. */
static inline const char *
scan_exponent (const char *start, const char *end, char point, gboolean has_point, gint64 *exponent)
{
  char letter = start < end ? (char) (*start | 0x20) : '\0';
  gboolean has_letter = letter == 'e' || letter == 'd' || letter == 'q', negative;
  const char *digits, *at;
  gint64 value = 0;

  if (!has_letter && (!has_point || start == end || (*start != '-' && *start != '+')))
    return start;

  digits = scan_sign (start + has_letter, end, &negative);
  for (at = digits; is_digit (at, end); at++)
    value = MIN (value * 10 + (*at - '0'), G_MAXINT32);
  if (at == digits || (!has_letter && (at - digits != 3 || (at < end && *at == point))))
    return start;

  *exponent = negative ? -value : value;
  return at;
}

static double
convert_long_digits (ClsSlice mantissa, char point, gint64 exponent)
{
  g_autofree char *digits = cls_slice_dup (mantissa);
  g_autofree char *text =
      g_strdup_printf ("%se%" G_GINT64_FORMAT, g_strdelimit (digits, (char[]){ point, '\0' }, '.'), exponent);

  return g_ascii_strtod (text, NULL);
}

/* The value, where it is whole and fits 64 bits; else 0. */
static guint64
get_whole_value (Decimal decimal)
{
  for (; decimal.exponent < 0 && decimal.digits % 10 == 0; decimal.exponent++)
    decimal.digits /= 10;
  for (; decimal.exponent > 0 && decimal.digits <= G_MAXUINT64 / 10; decimal.exponent--)
    decimal.digits *= 10;
  return decimal.exponent == 0 && !decimal.inexact ? decimal.digits : 0;
}

static inline const char *
scan_decimal (const char *start, const char *end, char point, ClsNumeral *numeral)
{
  Decimal decimal = { 0 };
  const char *mantissa_end = scan_digits (start, end, FALSE, &decimal), *at;
  gboolean has_point =
      mantissa_end < end && *mantissa_end == point && (point == '.' || is_digit (mantissa_end + 1, end));
  gint64 exponent = 0;

  if (has_point)
    mantissa_end = scan_digits (mantissa_end + 1, end, TRUE, &decimal);
  if (mantissa_end - start == has_point)
    return NULL;

  at = scan_exponent (mantissa_end, end, point, has_point, &exponent);
  if (!has_point && at == mantissa_end && !decimal.full)
    {
      *numeral = (ClsNumeral){ CLS_NUMERAL_INTEGER, (double) decimal.digits, decimal.digits };
      return at;
    }

  decimal.exponent = CLAMP (decimal.exponent + exponent, -LARGEST_EXPONENT, LARGEST_EXPONENT);
  numeral->real = decimal.inexact ? convert_long_digits ((ClsSlice){ start, mantissa_end }, point, exponent)
                                  : cls_decimal_to_double (decimal.digits, (int) decimal.exponent);
  numeral->kind = isinf (numeral->real) ? CLS_NUMERAL_OVERFLOW : CLS_NUMERAL_REAL;
  numeral->magnitude = numeral->real >= 0x1p53 && numeral->real <= 0x1p64 ? get_whole_value (decimal) : 0;
  return at;
}

static const char *
scan_hexadecimal (ClsSlice text, ClsNumeral *numeral)
{
  g_autofree char *copy = g_strndup (text.start, MIN (cls_slice_get_length (text), 64));
  char *real_end, *integer_end;
  double real = g_ascii_strtod (copy, &real_end);
  guint64 magnitude = g_ascii_strtoull (copy, &integer_end, 16);

  if (real_end == integer_end && (double) magnitude == real)
    *numeral = (ClsNumeral){ CLS_NUMERAL_INTEGER, real, magnitude };
  else
    *numeral = (ClsNumeral){ isinf (real) ? CLS_NUMERAL_OVERFLOW : CLS_NUMERAL_REAL, real, 0 };
  return text.start + (real_end - copy);
}

static const char *
scan_word (const char *at, const char *end, ClsNumeral *numeral)
{
  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    {
      gsize length = strlen (words[i].text);

      if ((gsize) (end - at) < length || g_ascii_strncasecmp (at, words[i].text, length) != 0)
        continue;

      /* Windows' C library pads 1.#INF with zeros. */
      for (at += length; words[i].text[0] == '1' && at < end && *at == '0';)
        at++;
      *numeral = words[i].numeral;
      return at < end && g_ascii_isalnum (*at) ? NULL : at;
    }
  return NULL;
}

const char *
cls_numeral_scan (ClsSlice text, char point, ClsNumeral *numeral)
{
  gboolean negative;
  const char *start = scan_sign (text.start, text.end, &negative), *end;

  if (text.end - start > 2 && start[0] == '0' && (start[1] | 0x20) == 'x')
    end = scan_hexadecimal ((ClsSlice){ start, text.end }, numeral);
  else if ((text.end - start > 2 && start[2] == '#' && start[1] == '.')
           || (end = scan_decimal (start, text.end, point, numeral)) == NULL)
    end = scan_word (start, text.end, numeral);

  if (end == NULL)
    return NULL;
  numeral->real = copysign (numeral->real, (double) -negative);

  /* No integer type holds -0, or anything below the lowest long. */
  if (numeral->kind == CLS_NUMERAL_INTEGER && (negative & (numeral->magnitude - 1 > G_MAXINT64)))
    numeral->kind = CLS_NUMERAL_REAL;
  return end;
}

static const char *
skip_identifier (const char *at, const char *end)
{
  while (at < end && (g_ascii_isalnum (*at) || *at == '_'))
    at++;
  return at;
}

/* np.inf, np.float32(1.5), float('nan'). */
static const char *
scan_python_name (ClsSlice text, ClsNumeral *numeral)
{
  static const char *const modules[] = { "np.", "numpy.", "math.", "torch." };
  gboolean negative;
  const char *at;

  text.start = scan_sign (text.start, text.end, &negative);
  for (gsize i = 0; i < G_N_ELEMENTS (modules); i++)
    if (cls_slice_has_prefix (text, modules[i]))
      text.start += strlen (modules[i]);

  at = scan_word (text.start, text.end, numeral);
  if (at == NULL
      && (cls_slice_has_prefix (text, "float") || cls_slice_has_prefix (text, "int")
          || cls_slice_has_prefix (text, "uint")))
    {
      gboolean quoted;

      at = skip_identifier (text.start, text.end);
      if (text.end - at < 3 || *at++ != '(')
        return NULL;
      quoted = *at == '\'' || *at == '"';
      at = cls_numeral_scan ((ClsSlice){ at + quoted, text.end }, '.', numeral);
      at = at != NULL && text.end - at > quoted && at[quoted] == ')' ? at + quoted + 1 : NULL;
    }

  if (at != NULL && negative)
    *numeral = (ClsNumeral){ MAX (numeral->kind, CLS_NUMERAL_REAL), -numeral->real, numeral->magnitude };
  return at;
}

const char *
cls_numeral_scan_code (ClsSlice text, ClsNumeral *numeral)
{
  const char *at = cls_numeral_scan (text, '.', numeral);

  if (at == NULL)
    return scan_python_name (text, numeral);

  /* Fortran's kind, as in 1.0_dp. In Python's 1_000, which is not read, three digits follow. */
  if (text.end - at > 1 && *at == '_' && !is_digit (at + 2, text.end))
    return skip_identifier (at, text.end);
  for (int i = 0; i < 3 && at < text.end && *at != '\0' && strchr ("fFhHlLuU", *at) != NULL; i++)
    at++;
  return at;
}

gboolean
cls_numeral_parse (ClsSlice text, ClsNumeral *numeral)
{
  return !cls_slice_is_empty (text) && cls_numeral_scan (text, '.', numeral) == text.end;
}

gboolean
cls_numeral_parse_count (ClsSlice text, gsize *count)
{
  Decimal decimal = { 0 };

  if (cls_slice_is_empty (text) || scan_digits (text.start, text.end, FALSE, &decimal) != text.end)
    return FALSE;
  *count = decimal.full ? G_MAXSIZE : decimal.digits;
  return TRUE;
}

ClsNumber
cls_numeral_get_value (const ClsNumeral *self)
{
  if (self->magnitude == 0)
    return self->real;
  return self->real < 0 ? -(ClsNumber) self->magnitude : self->magnitude;
}
