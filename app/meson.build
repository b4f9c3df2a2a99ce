cli = executable('clscope-cli',
  'cli/main.c',
  'cli/cls-invocation.c',
  # Finding bugs

  # Built-in operations

  # Files and pictures

  # Learning and setting up
  dependencies: core_dep,
  install: true,
)
