gl_xml = files(get_option('gl_registry'))
gl_headers_dep = dependency('gl').partial_dependency(compile_args: true, includes: true)
cc.has_header('uthash.h', required: true)

# Sources rather than a library: the probe and the unit tests build them with different options.
ledger_sources = files(
  '../model/kind.c',
  'attribs.c',
  'bindings.c',
  'contexts.c',
  'formats.c',
  'groups.c',
  'intern.c',
  'ledger.c',
  'lists.c',
  'mistakes.c',
  'names.c',
  'objects.c',
  'storage.c',
  'tracked.c',
) + custom_target('format_table',
  input: ['generate_formats.py', gl_xml],
  output: 'format_table.c',
  command: [python, '@INPUT@', '@OUTPUT@'])

# Handlers and wrappers have signatures that are not theirs to choose.
ledger_dep = declare_dependency(sources: ledger_sources, include_directories: harness_inc,
                                compile_args: '-Wno-unused-parameter', dependencies: gl_headers_dep)
