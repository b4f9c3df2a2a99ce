ui_sources += files(
  'cls-document.c',
  'cls-draft.c',
  'cls-opening.c',
  'cls-preferences.c',
  'cls-results.c',
  'cls-revision.c',
  'cls-runner.c',
  'cls-trial.c',
  'cls-watch.c',
)
