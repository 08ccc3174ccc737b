foreach name : ['growth', 'leaks', 'terms', 'update']
  test(name, executable(f'test_@name@', f'test_@name@.c', 'runs.c',
                        dependencies: [judge_dep, cmocka_dep]),
       suite: 'judge')
endforeach
