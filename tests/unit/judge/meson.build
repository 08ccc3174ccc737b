judge_helpers = static_library('judge_helpers', 'families.c', 'runs.c', 'schedules.c',
                               dependencies: judge_dep)

foreach name : ['accepted', 'families', 'growth', 'leaks', 'terms', 'update']
  test(name, executable(f'test_@name@', f'test_@name@.c', link_with: judge_helpers,
                        dependencies: [judge_dep, cmocka_dep]),
       suite: 'judge', timeout: 120)
endforeach

test('recordings', executable('test_recordings', 'test_recordings.c',
       c_args: '-DRECORDINGS="@0@"'.format(meson.current_source_dir() / 'recordings'),
       dependencies: [explain_dep, files_dep, cmocka_dep]),
     suite: 'judge')
