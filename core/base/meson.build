base_dep = declare_dependency(include_directories: '.', dependencies: [gio_dep, json_dep, math_dep, config_dep])
core_layers += static_library('cls-base',
  'cls-blas.c',
  'cls-error.c',
  'cls-file.c',
  'cls-json.c',
  'cls-kernel-text.c',
  'cls-memory.c',
  'cls-paths.c',
  'cls-shared-bytes.c',
  'cls-text.c',
  kernel_resources,
  dependencies: [base_dep, kernel_resources_dep],
)
