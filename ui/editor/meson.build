ui_sources += files(
  'cls-editor.c',
  'cls-line-note.c',
  'cls-search-bar.c',
  'cls-source-view.c',
)
