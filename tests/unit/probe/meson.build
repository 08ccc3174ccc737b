# A sanitizer would object to reading the stack, and it puts frames of its own in backtrace().
test('unwind', executable('test_unwind', 'test_unwind.c', unwind_sources,
                          include_directories: harness_inc,
                          dependencies: [cmocka_dep, dependency('threads')],
                          c_args: '-Wno-unused-parameter', override_options: ['b_sanitize=none']),
     suite: 'probe')

test('stack_cache', executable('test_stack_cache', 'test_stack_cache.c', stack_cache_source,
                               include_directories: harness_inc, c_args: '-Wno-unused-parameter',
                               dependencies: [cmocka_dep, plateau_h_dep, dependency('threads')]),
     suite: 'probe')
