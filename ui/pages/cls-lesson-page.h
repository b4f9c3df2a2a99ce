/* The gallery of lessons. Each thumbnail comes from a real run, made while the page is on view. */
#pragma once

#include "cls-runner.h"

#include <adwaita.h>

#define CLS_TYPE_LESSON_PAGE (cls_lesson_page_get_type ())
G_DECLARE_FINAL_TYPE (ClsLessonPage, cls_lesson_page, CLS, LESSON_PAGE, AdwBin)

GtkWidget *cls_lesson_page_new (ClsRunner *runner);
