# Only the worker links these, so that the window and the commands load no OpenCL driver.
worker_sources = files(
  'cls-confinement.c',
  'cls-loader-survey.c',
  'cls-server-devices.c',
  'cls-server-launch.c',
  'cls-server.c',
)
