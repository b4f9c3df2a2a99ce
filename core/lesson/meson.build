lesson_dep = declare_dependency(include_directories: '.', dependencies: [case_dep])
core_layers += static_library('cls-lesson',
  'cls-lesson-list.c',
  'cls-lesson.c',
  lesson_resources,
  dependencies: [lesson_dep, lesson_resources_dep],
)
