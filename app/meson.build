cli = executable('clscope-cli',
  'cli/main.c',
  'cli/cls-invocation.c',
  # Finding bugs

  # Built-in operations

  # Files and pictures
  'cli/cls-command-convert.c',

  # Learning and setting up
  dependencies: core_dep,
  install: true,
)
