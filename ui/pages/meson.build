pages_dep = declare_dependency(include_directories: '.', dependencies: [views_dep, capture_dep])
ui_layers += static_library('cls-pages',
  'cls-benchmark-page.c',
  'cls-capture-page.c',
  'cls-launch-panel.c',
  'cls-lesson-page.c',
  dependencies: pages_dep,
)
