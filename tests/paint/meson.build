tests += {
  'paint-heatmap': {'sources': files('test-heatmap.c')},
  'paint-layers': {'sources': files('test-layers.c'), 'dependencies': shell_dep},
}
