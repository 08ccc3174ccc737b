# Before glibc 2.34, dlsym is in libdl.
plateau_h_dep = declare_dependency(include_directories: '.', dependencies: dependency('dl'))
meson.override_dependency('plateau', plateau_h_dep)

if installing
  install_headers('plateau.h')
  install_data('plateau.d.ts', install_dir: get_option('datadir') / 'plateau')
  import('pkgconfig').generate(
    name: 'plateau',
    description: 'Lets a program tell plateau about its cycles, gauges and objects',
    libraries: '-ldl')
endif
