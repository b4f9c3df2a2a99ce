core_sources += files(
  'cls-case.c',
  'cls-case-validate.c',
  'cls-comparison.c',
  'cls-float-reference.c',
  'cls-integer-reference.c',
  'cls-inverse.c',
  'cls-recipe.c',
  'cls-rounding.c',
)
