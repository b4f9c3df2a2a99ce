/* The numbers of a text, in the order read. They are kept in the type that the options ask for, or else in
 * one that widens as the numbers need. Errors and remarks name the reader's place. */
#pragma once

#include "cls-reader.h"

/* How many cells something happened to, and where the first of them was. */
typedef struct
{
  gsize count;
  char *place;
} ClsOccurrences;

typedef struct
{
  ClsReader *reader;
  ClsType type;
  gboolean is_fixed;
  char *elements;
  gsize count, capacity;
  gboolean has_negative, exceeds_int;
  ClsOccurrences missing, vanished, long_integers;
} ClsCells;

/* Borrows @reader. */
ClsCells cls_cells_make (ClsReader *reader);
void cls_cells_clear (ClsCells *self);

/* Sets the type that the file declares, unless the options name one. Call it before the first cell. */
void cls_cells_declare_type (ClsCells *self, ClsType type);

gboolean cls_cells_add (ClsCells *self, const ClsNumeral *numeral, GError **error);
gboolean cls_cells_add_missing (ClsCells *self, GError **error);
gboolean cls_cells_add_word (ClsCells *self, ClsSlice word, GError **error);

/* Adds missing values to the end of each of the first @rows, or takes them off. Any cells after those rows
 * stay after them. */
gboolean cls_cells_change_width (ClsCells *self, gsize rows, gsize columns, gsize new_columns,
                                 GError **error);

/* Makes the matrix, in row order, of cells that came in @order. */
ClsMatrix *cls_cells_finish (ClsCells *self, gsize rows, gsize columns, ClsOrder order, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ClsCells, cls_cells_clear)
