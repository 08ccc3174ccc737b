subdir('page')

run_lib = static_library('run',
  'blindness.c',
  'census.c',
  'channel.c',
  'child.c',
  'collecting.c',
  'conclude.c',
  'drive.c',
  'environment.c',
  'fates.c',
  'handles.c',
  'meter.c',
  'output.c',
  'pipe.c',
  'procfs.c',
  'reach.c',
  'reader.c',
  'run.c',
  'sampler.c',
  'script_paths.c',
  'shader_cache.c',
  'shared.c',
  'survey.c',
  'timeline.c',
  'tree.c',
  'visits.c',
  'window.c',
  'xvfb.c',
  dependencies: [model_dep, page_dep, dependency('libelf')])
run_dep = declare_dependency(link_with: run_lib, dependencies: files_dep)

keeper_sources = files('keeper.c')
