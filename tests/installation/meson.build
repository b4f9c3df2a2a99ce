libclscope_dep = declare_dependency(link_with: libclscope, include_directories: '../../core/library')

tests += {
  'installation': {'sources': files('test-installation.c', 'cls-test-installation.c'), 'dependencies': shell_dep},
  'library': {'sources': files('test-library.c'), 'dependencies': [shell_dep, libclscope_dep]},
  'loader-diagnosis': {'sources': files('test-loader-diagnosis.c'), 'dependencies': shell_dep},
  'manual': {'sources': files('test-manual.c', 'cls-test-installation.c'), 'dependencies': shell_dep, 'timeout': 600},
}
