core_sources += lesson_resources
core_sources += files(
  'cls-lesson-list.c',
  'cls-lesson.c',
)
