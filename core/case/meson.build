core_sources += files(
  'cls-case.c',
  'cls-case-validate.c',
)
