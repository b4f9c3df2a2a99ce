/* The cells of one buffer that something touched, to be lit on its heatmap. Each touch keeps its turn, which
 * is its position in the trace, so that stepping through the accesses needs no new marks. Unchanging once
 * sealed. */
#pragma once

#include <glib.h>

typedef enum
{
  CLS_TOUCH_READ = 1 << 0,
  CLS_TOUCH_WRITE = 1 << 1,
  CLS_TOUCH_FAULT = 1 << 2,
  CLS_TOUCH_MEMBER = 1 << 3, /* a work-item of the selection; a cell that only shares a cache line */
  CLS_TOUCH_ASIDE = 1 << 4,  /* by the run, but not by the selection */
} ClsTouch;

typedef struct
{
  gint64 index;
  guint turn;
  ClsTouch touch;
} ClsMark;

typedef struct
{
  GArray *cells;         /* of ClsMark: by index, and each way of touching a cell once, at its first turn */
  GArray *path;          /* of ClsMark: one work-item's accesses, by turn */
  gboolean is_momentary; /* a step lights its own turn alone, so every turn is kept */
} ClsMarks;

/* In place of a turn: all of them. */
#define CLS_EVERY_TURN G_MAXUINT

ClsMarks *cls_marks_new (void);
void cls_marks_add (ClsMarks *self, gint64 index, ClsTouch touch, guint turn);
void cls_marks_extend_path (ClsMarks *self, gint64 index, ClsTouch touch, guint turn);

/* Returns @self. */
ClsMarks *cls_marks_seal (ClsMarks *self);

ClsMarks *cls_marks_ref (const ClsMarks *self);
void cls_marks_unref (ClsMarks *self);

static inline gboolean
cls_marks_shows (const ClsMarks *self, const ClsMark *mark, guint turn)
{
  return turn == CLS_EVERY_TURN || mark->turn == turn || (mark->turn < turn && !self->is_momentary);
}

/* How @index is lit at @turn. @self may be NULL. */
ClsTouch cls_marks_get_touch (const ClsMarks *self, gint64 index, guint turn);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsMarks, cls_marks_unref)
