analysis_dep = declare_dependency(include_directories: '.', dependencies: [engine_dep])
core_layers += static_library('cls-analysis',
  'cls-affine.c',
  'cls-formula-reading.c',
  'cls-formula.c',
  'cls-outline-spans.c',
  'cls-outline-tokens.c',
  'cls-outline.c',
  'cls-subject-values.c',
  'cls-subject.c',
  dependencies: analysis_dep,
)
