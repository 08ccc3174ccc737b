test('page_readers', executable('test_page_readers', 'test_readers.c',
                                c_args: '-DSAMPLES="@0@"'.format(meson.current_source_dir() / 'samples'),
                                dependencies: [run_dep, cmocka_dep]),
     suite: 'page')
