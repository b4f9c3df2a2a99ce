remote_dep = declare_dependency(include_directories: '.', dependencies: [base_dep])
core_layers += static_library('cls-remote',
  'cls-device.c',
  'cls-status.c',
  'cls-worker-cache.c',
  'cls-worker.c',
  dependencies: remote_dep,
)
