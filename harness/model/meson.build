model_lib = static_library('model',
  'baseline.c',
  'kind.c',
  'metric.c',
  'nearest.c',
  'recording.c',
  'result.c',
  'units.c',
  'workload.c',
  include_directories: harness_inc,
  dependencies: glib_dep)
model_dep = declare_dependency(link_with: model_lib, include_directories: harness_inc,
                               dependencies: [glib_dep, math_dep])
