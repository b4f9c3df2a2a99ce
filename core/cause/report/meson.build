cause_dep = declare_dependency(include_directories: '.', dependencies: [search_dep, rules_dep])
core_layers += static_library('cls-cause',
  'cls-diff.c',
  'cls-explain.c',
  'cls-story.c',
  'cls-suspicion.c',
  dependencies: cause_dep,
)
