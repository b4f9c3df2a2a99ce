kernel_resources = gnome.compile_resources('cls-kernel-resources', 'kernels.gresource.xml',
  c_name: 'cls_kernels',
)
