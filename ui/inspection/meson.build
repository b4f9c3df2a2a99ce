inspection_dep = declare_dependency(include_directories: '.', dependencies: [common_dep])
ui_layers += static_library('cls-inspection',
  'cls-answer-trace.c',
  'cls-answer.c',
  'cls-facts.c',
  'cls-inspection.c',
  'cls-selection.c',
  'cls-words.c',
  dependencies: inspection_dep,
)
