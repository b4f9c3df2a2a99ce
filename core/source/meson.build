source_dep = declare_dependency(include_directories: '.', dependencies: [matrix_dep])
core_layers += static_library('cls-source',
  'cls-clang.c',
  'cls-node.c',
  'cls-options.c',
  'cls-preprocess.c',
  'cls-program.c',
  'cls-required-size.c',
  'cls-syntax.c',
  'cls-tested-names.c',
  'cls-uniformity.c',
  'cls-value-type.c',
  dependencies: [source_dep, libclang_dep],
)
