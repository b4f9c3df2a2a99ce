core_sources += files(
  'cls-check.c',
  'cls-detect-launches.c',
  'cls-detect-offences.c',
  'cls-detect-results.c',
  'cls-doubts.c',
  'cls-finding.c',
  'cls-references.c',
  'cls-report-json.c',
  'cls-report-text.c',
  'cls-report.c',
  'cls-silence.c',
  'cls-trace-report.c',
)
