judge_lib = static_library('judge',
  'accepted.c',
  'cohorts.c',
  'coverage.c',
  'growth.c',
  'ignore.c',
  'judge.c',
  'leak.c',
  'leaks.c',
  'terms.c',
  'tolerance.c',
  'update.c',
  dependencies: naming_dep)
judge_dep = declare_dependency(link_with: judge_lib, dependencies: naming_dep)
