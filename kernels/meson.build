kernel_resources = gnome.compile_resources('cls-kernel-resources', 'kernels.gresource.xml',
  c_name: 'cls_kernels',
)
kernel_resources_dep = declare_dependency(include_directories: '.')

# The layout of the tracer's state, which the host and the device share.
trace_state_dep = declare_dependency(include_directories: 'trace')
