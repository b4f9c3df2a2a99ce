ui_sources += files(
  'cls-buffer-form.c',
  'cls-form.c',
  'cls-launch-form.c',
  'cls-outline.c',
  'cls-result-form.c',
)
