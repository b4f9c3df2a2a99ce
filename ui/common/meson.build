common_dep = declare_dependency(include_directories: '.', dependencies: [core_dep])
ui_layers += static_library('cls-common',
  'cls-job.c',
  dependencies: common_dep,
)
