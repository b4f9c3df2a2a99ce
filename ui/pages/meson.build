ui_sources += files(
  'cls-benchmark-page.c',
  'cls-capture-page.c',
  'cls-launch-list.c',
  'cls-lesson-page.c',
)
