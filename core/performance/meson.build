core_sources += files(
  'cls-profile-notes.c',
  'cls-profile.c',
  'cls-warp.c',
)
