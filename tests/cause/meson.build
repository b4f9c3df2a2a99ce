tests += {
  'cause': {'sources': files('test-cause.c'), 'dependencies': cause_dep, 'timeout': 600},
  'cause-commands': {'sources': files('test-cause-commands.c'), 'dependencies': shell_dep, 'timeout': 600},
}
