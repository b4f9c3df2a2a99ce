core_sources += files(
  'cls-error.c',
  'cls-kernel-text.c',
  'cls-paths.c',
)
