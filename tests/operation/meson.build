tests += {
  'request': {'sources': files('test-request.c'), 'dependencies': shell_dep},
  'sweep': {'sources': files('test-sweep.c'), 'timeout': 600},
  'operation-commands': {'sources': files('test-commands.c'), 'dependencies': shell_dep},
}
tests += {'forking': {'sources': files('test-forking.c'), 'dependencies': blas_deps}}
