lesson_resources = gnome.compile_resources('cls-lesson-resources', 'lessons.gresource.xml',
  c_name: 'cls_lessons',
)
lesson_resources_dep = declare_dependency(include_directories: '.')
