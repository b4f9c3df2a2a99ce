/* The lessons: classic mistakes, each a pair of ordinary cases from data/lessons, compiled into the
 * library. A lesson stores no findings; they come from running it. */
#pragma once

#include "cls-case.h"

typedef enum
{
  CLS_LESSON_BROKEN,
  CLS_LESSON_MENDED,
} ClsLessonSide;

/* The prose is plain English text, to be shown through gettext. */
typedef struct
{
  const char *name;  /* "two-by-two": its folder, and its name on the command line */
  const char *topic; /* lessons of one topic follow each other */
  const char *title;
  const char *summary; /* one line, for a list */
  const char *broken;  /* what to look at in the broken case */
  const char *mended;  /* what was changed, and why that helps */
} ClsLesson;

/* Lessons are lent for the life of the program, in the order in which to take them. */
guint cls_lessons_count (void);
const ClsLesson *cls_lessons_get (guint index);

/* Finds "two-by-two", which means its broken side, or "two-by-two:mended". Returns NULL where there
 * is no such lesson. @side may be NULL. */
const ClsLesson *cls_lessons_find (const char *name, ClsLessonSide *side);

/* The case, with the lesson's title, and that side's prose for its note. It has no folder. */
ClsCase *cls_lesson_load (const ClsLesson *self, ClsLessonSide side, GError **error);

/* Loads the case file @name or, where there is none, the lesson of that name. */
ClsCase *cls_case_or_lesson_load (const char *name, GError **error);

/* Writes broken.clcase, mended.clcase and their sources into @folder, which is made if need be.
 * Writes nothing where that would replace a file. */
gboolean cls_lesson_copy (const ClsLesson *self, const char *folder, GError **error);
