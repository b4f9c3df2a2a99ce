tests += {
  'matrix-samples': {'sources': files('test-samples.c')},
}
