explain_lib = static_library('explain',
  'causes.c',
  'clues.c',
  'explain.c',
  'findings.c',
  'garbage.c',
  'hints.c',
  'picture.c',
  'regressions.c',
  'remainder.c',
  'screens.c',
  'summaries.c',
  dependencies: judge_dep)
explain_dep = declare_dependency(link_with: explain_lib, dependencies: judge_dep)
