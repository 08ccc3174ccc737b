# A sanitizer would object to reading the stack, and it puts frames of its own in backtrace().
test('unwind', executable('test_unwind', 'test_unwind.c', unwind_sources,
                          include_directories: harness_inc,
                          dependencies: [cmocka_dep, dependency('threads')],
                          c_args: '-Wno-unused-parameter', override_options: ['b_sanitize=none']),
     suite: 'probe')
