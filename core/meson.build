core_sources = []
subdir('base')
subdir('matrix')
subdir('case')
subdir('operation')
subdir('rewrite')
subdir('device')
subdir('worker')
subdir('diagnose')
subdir('cause')
subdir('capture')
subdir('performance')
subdir('paint')
subdir('lesson')
subdir('export')

core_includes = include_directories('.', '..')
core_deps = [gio_dep, json_dep, pangocairo_dep, blas_deps, libclang_dep, zlib_dep, math_dep]

# The programs and tests link the core statically and may use all of its headers.
core_library = static_library('clscope-core', core_sources, kernel_resources,
  include_directories: core_includes,
  dependencies: core_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
core_dep = declare_dependency(
  link_with: core_library,
  include_directories: core_includes,
  dependencies: core_deps,
)
subdir('library')
