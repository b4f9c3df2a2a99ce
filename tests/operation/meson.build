tests += {
  'comparison': {'sources': files('test-comparison.c')},
}
