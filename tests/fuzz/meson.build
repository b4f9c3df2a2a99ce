# The script `run` builds these with libFuzzer. Compiling them here keeps them in step with the core.
static_library('cls-fuzz', 'cls-fuzz.c', 'fuzz-case.c', 'fuzz-market.c', 'fuzz-numpy.c', 'fuzz-text.c',
  dependencies: core_dep,
)
