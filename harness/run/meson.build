run_lib = static_library('run',
  'blindness.c',
  'census.c',
  'channel.c',
  'child.c',
  'conclude.c',
  'drive.c',
  'environment.c',
  'handles.c',
  'output.c',
  'pipe.c',
  'procfs.c',
  'reader.c',
  'run.c',
  'sampler.c',
  'shared.c',
  'survey.c',
  'timeline.c',
  'tree.c',
  'xvfb.c',
  dependencies: [model_dep, dependency('libelf')])
run_dep = declare_dependency(link_with: run_lib, dependencies: model_dep)

keeper_sources = files('keeper.c')
