files_lib = static_library('files',
  'baseline_file.c',
  'disk.c',
  'fields.c',
  'json.c',
  'json_format.c',
  'recording_file.c',
  'recorded_groups.c',
  'result_file.c',
  'settings.c',
  'workload_file.c',
  dependencies: [model_dep, cjson_dep])
files_dep = declare_dependency(link_with: files_lib, dependencies: [model_dep, cjson_dep])

if installing
  install_data('workload.schema.json', install_dir: get_option('datadir') / 'plateau')
endif
