probe_sources = files(
  'api.c',
  'arena.c',
  'attach.c',
  'frames.c',
  'gate.c',
  'hooks.c',
  'modules.c',
  'next.c',
  'pictures.c',
  'rebind.c',
  'sites.c',
  'stack.c',
)
stack_cache_source = files('stack_cache.c')
probe_sources += stack_cache_source
subdir('gl')
subdir('process')
subdir('runtimes')
subdir('unwind')
subdir('vulkan')

# A sanitizer's runtime cannot be preloaded into any program, but UBSan can trap without one.
probe_checks = get_option('b_sanitize').contains('undefined') ? [
  '-fsanitize=undefined', '-fsanitize-undefined-trap-on-error'] : []

# A wrapper fills in small structures and reads them at once, where vector moves would have to wait.
probe_tuning = '-fno-tree-slp-vectorize'

probe_arguments = {
  'sources': probe_sources,
  'dependencies': [ledger_dep, vulkan_ledger_dep, plateau_h_dep,
                   dependency('egl').partial_dependency(compile_args: true, includes: true)],
  'include_directories': layer_inc,
  'gnu_symbol_visibility': 'hidden',
  'c_args': ['-fno-builtin-malloc', '-fno-builtin-calloc', '-fno-plt', '-U_FORTIFY_SOURCE',
             probe_tuning, probe_checks],
  # A private search for unwind tables shares no lock with the program's exceptions. Binding at load
  # keeps ld.so out of malloc.
  'link_args': ['-static-libgcc', '-Wl,--exclude-libs,ALL', '-Wl,-Bsymbolic-functions', '-Wl,-z,now',
                probe_checks],
  # dlsym relies on a tail call.
  'override_options': ['optimization=3', 'b_sanitize=none', 'b_coverage=false', 'b_lto=true'],
}
