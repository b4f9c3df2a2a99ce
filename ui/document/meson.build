document_dep = declare_dependency(include_directories: '.', dependencies: [inspection_dep, parts_dep])
ui_layers += static_library('cls-document',
  'cls-document.c',
  'cls-draft.c',
  'cls-opening.c',
  'cls-preferences.c',
  'cls-results.c',
  'cls-revision.c',
  'cls-runner.c',
  'cls-second-run.c',
  'cls-watch.c',
  settings_schema,
  dependencies: document_dep,
)
