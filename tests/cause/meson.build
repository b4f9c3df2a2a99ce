tests += {
  'outline': {'sources': files('test-outline.c')},
  'cause': {'sources': files('test-cause.c'), 'timeout': 600},
}
