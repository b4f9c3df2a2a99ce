tests += {
  'lessons': {'sources': [files('test-lessons.c'), check_sources], 'dependencies': [shell_dep, cause_dep], 'timeout': 600},
  'lessons-command': {'sources': files('test-lessons-command.c'), 'dependencies': shell_dep},
}
