vk_xml = files(get_option('vk_registry'))
vulkan_registry_module = files('registry.py')
vulkan_registry_folder = meson.current_source_dir()

vulkan_tables = custom_target('vulkan_tables',
  input: ['generate_tables.py', vk_xml],
  depend_files: vulkan_registry_module,
  output: ['vulkan_types.h', 'vulkan_tables.c'],
  command: [python, '-B', '@INPUT@', '@OUTPUT@'])

# Only the headers: plateau runs where no loader is installed.
vulkan_headers_dep = declare_dependency(
  dependencies: dependency('vulkan').partial_dependency(compile_args: true, includes: true),
  compile_args: '-DVK_ENABLE_BETA_EXTENSIONS')

vulkan_ledger_dep = declare_dependency(
  sources: [files('formats.c', 'memory.c', 'objects.c'), vulkan_tables],
  include_directories: include_directories('.'),
  dependencies: vulkan_headers_dep)
