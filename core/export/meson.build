core_sources += gnome.compile_resources('cls-export-resources', 'export.gresource.xml', c_name: 'cls_export')
core_sources += files(
  'cls-export.c',
  'cls-host-c.c',
  'cls-host-plan.c',
  'cls-host-python.c',
  'cls-host-source.c',
  'cls-host-text.c',
)
