core_sources += files(
  'cls-blas.c',
  'cls-error.c',
  'cls-file.c',
  'cls-json.c',
  'cls-kernel-text.c',
  'cls-memory.c',
  'cls-paths.c',
  'cls-shared-bytes.c',
  'cls-text.c',
)
