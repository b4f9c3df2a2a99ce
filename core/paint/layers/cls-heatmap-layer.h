/* A heatmap's layer: one number for each element of a buffer, such as its value, its error, or how often it
 * was read. A layer is filled in and then sealed. After that it never changes, so it can be built on one
 * thread and painted on another. */
#pragma once

#include "cls-describe.h"
#include "cls-scale.h"

typedef enum
{
  CLS_STATE_PADDING = 1 << 0,
  CLS_STATE_UNSET = 1 << 1, /* it has no value */
  CLS_STATE_NAN = 1 << 2,
  CLS_STATE_INFINITE = 1 << 3,
  CLS_STATE_WRONG = 1 << 4,
  CLS_STATE_FRESH = 1 << 5,  /* written in the step on view */
  CLS_STATE_ABSENT = 1 << 6, /* outside the allocation */
} ClsCellState;

/* The states that the user can jump between, and that zooming out never hides. */
#define CLS_STATES_ALARMING (CLS_STATE_NAN | CLS_STATE_INFINITE | CLS_STATE_WRONG)

#define CLS_HISTOGRAM_BINS 48
#define CLS_MAX_BEACONS 100

typedef struct ClsLayer ClsLayer;

/* For layers whose cells stand for something other than their number. */
typedef struct
{
  void (*label) (const ClsLayer *layer, gsize index, char text[CLS_NUMBER_TEXT_SIZE]); /* ASCII */
  char *(*describe) (const ClsLayer *layer, gsize index);
  GDestroyNotify free_data;
} ClsLayerWords;

struct ClsLayer
{
  char *name, *shape; /* the buffer's, the second from cls_format_shape() */
  ClsMatrix *matrix;
  ClsLayout layout;
  gsize length;
  ClsType type;
  const void *elements;

  /* To be filled in before sealing, as far as they apply. */
  guint8 *states; /* ClsCellState flags for each element, apart from padding, NaN and infinity */
  ClsScaleKind scale;
  gboolean starts_at_zero;         /* the range takes in zero, as it should for counts and errors */
  const char *quantity;            /* "reads"; NULL where the numbers are the buffer's own */
  const char *unset_meaning;       /* "never written" */
  const char *wrong_meaning;       /* "wrong" */
  ClsComparison *comparison;       /* owned; tells what a wrong cell should hold */
  gboolean is_total;               /* one cell stands for the whole buffer */
  gint64 reach_low, reach_high;    /* the lowest and the highest index that stray accesses touched */
  gsize block_rows, block_columns; /* lines are drawn around blocks of this size, unless it is 0 */
  const ClsLayerWords *words;
  gpointer data;  /* for @words */
  int label_room; /* the characters that a cell must have room for before any is labelled */

  /* Found by sealing. Only logical cells with finite values count. */
  ClsInterval range;
  double centre; /* the typical value: of merged cells, the one furthest from it is kept */
  gsize histogram[CLS_HISTOGRAM_BINS];
  guint8 states_present;
  gsize n_wrong, n_alarming;
  gsize beacons[CLS_MAX_BEACONS]; /* the first alarming elements, which get a ring when cells are tiny */
};

ClsLayer *cls_layer_new (const char *name, const ClsMatrix *matrix);

/* Takes @elements, which fill @layout. */
ClsLayer *cls_layer_new_take (const char *name, ClsType type, const ClsLayout *layout, gpointer elements);

/* For numbers about a buffer, to be stored in its layout so that the two line up. */
ClsLayer *cls_layer_new_zeroed (const char *name, ClsType type, const ClsLayout *layout, GError **error);

/* Returns @self. */
ClsLayer *cls_layer_seal (ClsLayer *self);

ClsLayer *cls_layer_ref (const ClsLayer *self);
void cls_layer_unref (ClsLayer *self);

gboolean cls_layer_contains (const ClsLayer *self, gint64 index);
ClsNumber cls_layer_get_number (const ClsLayer *self, gsize index);

/* Reads @count elements, @step apart. */
void cls_layer_read (const ClsLayer *self, gsize index, gsize step, gsize count, double *values);

/* What a wrong cell should hold. FALSE for other cells, and where that is not known. */
gboolean cls_layer_get_expected (const ClsLayer *self, gint64 index, ClsNumber *expected);

/* The next alarming element after @index in @direction (1 or -1), going round at the ends. */
gboolean cls_layer_find_alarming (const ClsLayer *self, gint64 index, int direction, gint64 *found);

/* "C[1, 0] = 3312, expected 4756", with every digit. @index may lie outside. */
char *cls_layer_describe (const ClsLayer *self, gint64 index);

/* "3×3 int, stored 128×128, column order" */
char *cls_format_shape (ClsType type, const ClsLayout *layout);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsLayer, cls_layer_unref)
