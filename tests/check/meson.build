tests += {
  'finding': {'sources': files('test-finding.c')},
  'message': {'sources': files('test-message.c')},
}
