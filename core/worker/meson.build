# Only the worker links these: no other process loads an OpenCL driver.
worker_sources = files(
  'cls-loader-survey.c',
  'cls-server-devices.c',
  'cls-server-launch.c',
  'cls-server.c',
)
