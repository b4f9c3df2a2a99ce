performance_dep = declare_dependency(include_directories: '.', dependencies: [check_dep])
core_layers += static_library('cls-performance',
  'cls-profile-notes.c',
  'cls-profile.c',
  'cls-warp.c',
  dependencies: performance_dep,
)
