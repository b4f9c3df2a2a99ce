guess_dep = declare_dependency(include_directories: '.', dependencies: [case_dep, source_dep])
core_layers += static_library('cls-guess',
  'cls-guess.c',
  'cls-axes.c',
  dependencies: guess_dep,
)
