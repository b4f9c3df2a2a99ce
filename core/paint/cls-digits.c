#include "cls-digits.h"

#include <math.h>

#define MAX_SIGNIFICANT 5

/* "1e-07" becomes "1e-7", and "1e+20" "1e20". */
static void
trim_exponent (char *text)
{
  char *to = strchr (text, 'e');
  const char *from;

  if (to == NULL)
    return;
  to += to[1] == '-' ? 2 : 1;
  from = to + strspn (to, "+0");
  memmove (to, from, strlen (from) + 1);
}

static gboolean
try_format (double value, char conversion, int precision, int room, char *text)
{
  const char format[] = { '%', '.', (char) ('0' + precision), conversion, '\0' };

  g_ascii_formatd (text, CLS_NUMBER_TEXT_SIZE, format, value);
  trim_exponent (text);
  return (int) strlen (text) <= room;
}

gboolean
cls_number_abbreviate (ClsNumber value, int room, char text[CLS_NUMBER_TEXT_SIZE])
{
  const double rounded = (double) value;

  if (!isfinite (rounded))
    return (int) g_strlcpy (text,
                            isnan (rounded) ? "NaN"
                            : rounded < 0   ? "-inf"
                                            : "inf",
                            CLS_NUMBER_TEXT_SIZE)
           <= room;

  if (fabs (rounded) < 9e18 && (rounded == floor (rounded) || fabs (rounded) >= 1000)
      && g_snprintf (text, CLS_NUMBER_TEXT_SIZE, "%lld", llroundl (value)) <= room)
    return TRUE;

  for (int digits = MIN (room - (fabs (rounded) < 1 ? 2 : 1), MAX_SIGNIFICANT); digits > 1; digits--)
    if (try_format (rounded, 'g', digits, room, text))
      return TRUE;
  return try_format (rounded, 'g', 1, room, text) || try_format (rounded, 'e', 0, room, text);
}

double
cls_number_round_step (double least)
{
  const double power = pow (10, floor (log10 (least)));

  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

typedef struct
{
  gboolean is_known;
  gulong glyph;
  double advance;
} Character;

struct ClsDigits
{
  cairo_t *cr;
  cairo_scaled_font_t *font;
  double size;
  ClsColour colour;
  Character *characters; /* by ASCII code, looked up at first use */
  GArray *glyphs;        /* of cairo_glyph_t */
};

ClsDigits *
cls_digits_new (cairo_t *cr, double size, ClsColour colour)
{
  ClsDigits *self = g_new (ClsDigits, 1);

  cairo_select_font_face (cr, CLS_FONT_FAMILY, CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size (cr, size);
  *self = (ClsDigits){
    .cr = cr,
    .font = cairo_scaled_font_reference (cairo_get_scaled_font (cr)),
    .size = size,
    .colour = colour,
    .characters = g_new0 (Character, 128),
    .glyphs = g_array_new (FALSE, FALSE, sizeof (cairo_glyph_t)),
  };
  return self;
}

static const Character *
look_up (const ClsDigits *self, char code)
{
  Character *character = &self->characters[code & 0x7f];
  cairo_glyph_t *glyphs = NULL;
  int n_glyphs = 0;

  if (character->is_known)
    return character;

  character->is_known = TRUE;
  cairo_scaled_font_text_to_glyphs (self->font, 0, 0, &code, 1, &glyphs, &n_glyphs, NULL, NULL, NULL);
  if (n_glyphs > 0)
    {
      cairo_text_extents_t extents;

      cairo_scaled_font_glyph_extents (self->font, glyphs, 1, &extents);
      character->glyph = glyphs[0].index;
      character->advance = extents.x_advance;
    }
  cairo_glyph_free (glyphs);
  return character;
}

double
cls_digits_measure (const ClsDigits *self, const char *text)
{
  double width = 0;

  for (; *text != '\0'; text++)
    width += look_up (self, *text)->advance;
  return width;
}

void
cls_digits_add (ClsDigits *self, double x, double y, double align, const char *text)
{
  cairo_glyph_t glyph = { .x = round (x - align * cls_digits_measure (self, text)),
                          .y = round (y + 0.35 * self->size) };

  for (; *text != '\0'; text++)
    {
      const Character *character = look_up (self, *text);

      glyph.index = character->glyph;
      g_array_append_val (self->glyphs, glyph);
      glyph.x += character->advance;
    }
}

void
cls_digits_finish (ClsDigits *self)
{
  cairo_set_scaled_font (self->cr, self->font);
  cls_canvas_set_colour (self->cr, self->colour);
  cairo_show_glyphs (self->cr, (const cairo_glyph_t *) (gpointer) self->glyphs->data,
                     (int) self->glyphs->len);

  cairo_scaled_font_destroy (self->font);
  g_array_unref (self->glyphs);
  g_free (self->characters);
  g_free (self);
}
