symbol_map = meson.current_source_dir() / 'clscope.map'

libclscope = shared_library('clscope', 'clscope-case.c', 'clscope.c',
  dependencies: core_dep,
  link_args: '-Wl,--version-script=' + symbol_map,
  link_depends: symbol_map,
  soversion: 0,
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN/clscope',
)
install_headers('clscope.h')

# A sanitized library works only in a program that links the sanitizer's runtime.
sanitizer_flags = get_option('b_sanitize') == 'none' ? [] : ['-fsanitize=' + get_option('b_sanitize')]

# Named by its flags and not as a target, which would list the core's private dependencies too.
import('pkgconfig').generate(
  name: 'clscope',
  description: 'Checks OpenCL kernels, and runs verified matrix operations',
  libraries: ['-L${libdir}', '-lclscope', sanitizer_flags],
)
