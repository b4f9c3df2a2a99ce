parse_dep = declare_dependency(sources: files('cls-test-parse.c'))
tests += {
  'edits': {'sources': files('test-edits.c'), 'dependencies': parse_dep},
  'scan': {'sources': files('test-scan.c')},
  'tree': {'sources': files('test-tree.c'), 'dependencies': [parse_dep, shell_dep]},
}
