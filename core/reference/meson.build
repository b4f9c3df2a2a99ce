reference_dep = declare_dependency(include_directories: '.', dependencies: [case_dep])
core_layers += static_library('cls-reference',
  'cls-comparison.c',
  'cls-float-reference.c',
  'cls-integer-reference.c',
  'cls-inverse.c',
  'cls-recipe.c',
  'cls-rounding.c',
  'cls-stated-values.c',
  dependencies: [reference_dep, blas_deps],
)
