subdir('lessons')

app_id = 'org.clscope.Clscope'
datadir = get_option('datadir')

i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'applications',
)
i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'metainfo',
)

install_data(app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')
install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime/packages')

# Compiled into a folder of clscope's own, so that the build tree and a moved installation find it.
settings_schema = custom_target('gschemas.compiled',
  input: app_id + '.gschema.xml',
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir', '@OUTDIR@', '@CURRENT_SOURCE_DIR@'],
  install: true,
  install_dir: module_dir,
)

install_man('clscope.1', 'clscope-cli.1')

# Bash loads a completion by the name of its program.
completions = datadir / 'bash-completion/completions'
install_data('clscope.bash', rename: 'clscope-cli', install_dir: completions)
install_symlink('clscope', pointing_to: 'clscope-cli', install_dir: completions)
