probe_sources += files(
  'calls.c',
  'chain.c',
  'drivers.c',
  'layer.c',
  'uploads.c',
) + custom_target('vulkan_wrappers',
  input: ['generate_wrappers.py', vk_xml],
  depend_files: vulkan_registry_module,
  env: {'PYTHONPATH': vulkan_registry_folder},
  output: ['vulkan_commands.h', 'vulkan_wrappers.c'],
  command: [python, '-B', '@INPUT@', '@OUTPUT@'])
layer_inc = include_directories('.')

# The manifest lies beside the probe, where run/environment.c has the loader look. It names the probe
# without a path, so that only a process which has it preloaded gets the layer.
layer_manifest = 'vulkan' / 'implicit_layer.d' / 'plateau.json'
run_command('install', '-Dm644', files('layer.json'), meson.project_build_root() / layer_manifest,
            check: true)
if installing
  install_data('layer.json', rename: layer_manifest, install_dir: private_libdir)
endif
