core_sources += files(
  'cls-operation.c',
  'cls-outcome.c',
  'cls-plan-elementwise.c',
  'cls-plan-invert.c',
  'cls-plan-multiply.c',
  'cls-plan-reduce.c',
  'cls-plan.c',
  'cls-request.c',
  'cls-tuning.c',
)
