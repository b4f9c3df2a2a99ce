core_sources += files(
  'cls-generator.c',
  'cls-layout.c',
  'cls-matrix.c',
  'cls-type.c',
)
