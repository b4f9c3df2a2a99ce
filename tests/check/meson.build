tests += {
  'message': {'sources': files('test-message.c')},
}
