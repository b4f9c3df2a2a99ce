# The capture layer compiles these too, so they use only the C library.
scan_dep = declare_dependency(include_directories: '.')
scan_sources = files('cls-lexer.c', 'cls-scan.c')
core_layers += static_library('cls-scan', scan_sources)
