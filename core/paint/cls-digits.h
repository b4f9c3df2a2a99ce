/* Draws the thousands of numbers in cells and rulers. Pango would take longer than a frame to lay them out,
 * so their glyphs are gathered here and shown in one call. */
#pragma once

#include "cls-canvas.h"
#include "cls-type.h"

/* Writes @value in at most @room characters, dropping digits as needed. FALSE if not even one fits. */
gboolean cls_number_abbreviate (ClsNumber value, int room, char text[CLS_NUMBER_TEXT_SIZE]);

/* The least of 1, 2, 5, 10, 20… times a power of ten that is not under @least. */
double cls_number_round_step (double least);

typedef struct ClsDigits ClsDigits;

ClsDigits *cls_digits_new (cairo_t *cr, double size, ClsColour colour);

/* @text is ASCII, and is centred on @y. @align is as in ClsTextStyle. */
void cls_digits_add (ClsDigits *self, double x, double y, double align, const char *text);
double cls_digits_measure (const ClsDigits *self, const char *text);

/* Shows all that was added, and frees @self. */
void cls_digits_finish (ClsDigits *self);

/* No digit is wider than this many times the font's size. */
#define CLS_DIGIT_WIDTH 0.6

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsDigits, cls_digits_finish)
