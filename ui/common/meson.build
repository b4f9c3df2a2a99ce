ui_sources += files('cls-job.c')
