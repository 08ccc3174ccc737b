naming_lib = static_library('naming',
  'debuginfo.c',
  'objects.c',
  'owners.c',
  'sources.c',
  'stacks.c',
  'symbol_table.c',
  'symbols.c',
  dependencies: [model_dep, gl_headers_dep, dependency('libdw'),
                 cc.find_library('iberty', has_headers: 'libiberty/demangle.h')])
naming_dep = declare_dependency(link_with: naming_lib, dependencies: model_dep)
