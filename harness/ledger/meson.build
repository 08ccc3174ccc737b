cc.has_header('uthash.h', required: true)

# Sources rather than a library: the probe and the unit tests build them with different options.
ledger_sources = files(
  '../model/kind.c',
  'groups.c',
  'intern.c',
  'ledger.c',
  'objects.c',
  'tracked.c',
)
subdir('gl')
subdir('vulkan')

# Handlers and wrappers have signatures that are not theirs to choose.
ledger_dep = declare_dependency(sources: ledger_sources, include_directories: harness_inc,
                                compile_args: '-Wno-unused-parameter', dependencies: gl_headers_dep)
