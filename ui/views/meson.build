ui_sources += files(
  'cls-selection.c',
)
