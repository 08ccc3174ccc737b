# Programs that the tests run under plateau. Those that must be built in several ways, loading.c and
# its kin, are built by the tests themselves.
desktop_gl_deps = [egl_dep, dependency('gl'), plateau_h_dep, threads_dep]

foreach name, sources : {
  'behaviours': 'behaviours.c',
  'causes': 'causes.cpp',
  'displays': 'displays.c',
  'endings': 'endings.c',
  'hosts': 'hosts.c',
  'launcher': 'launcher.c',
  'old_kernel': 'old_kernel.c',
  'resources': 'resources.c',
  'lifetimes': 'lifetimes.c',
  'random_calls': ['random_calls.c', 'survey.c'],
  'menu': 'menu.c',
  'screens': 'screens.c',
  'stacks': 'stacks.c',
  'timing': 'timing.c',
  'vandals': 'vandals.c',
  'window': 'window.c',
}
  executable(name, sources, dependencies: desktop_gl_deps + dependency('x11'),
             include_directories: harness_inc, override_options: subject_options)
endforeach

foreach name : ['both', 'lifetimes', 'random_calls', 'window']
  executable('vulkan_' + name, 'vulkan' / name + '.c', override_options: subject_options,
             dependencies: desktop_gl_deps + [vulkan_dep, dependency('xcb')])
endforeach
