# With any compiler these are only compiled; tests/fuzz/run makes the build that links them.
foreach name : ['baseline', 'devtools', 'recording', 'result', 'snapshot', 'source_map', 'workload']
  needs = [files_dep, run_dep, explain_dep, report_dep]
  if '-fsanitize=fuzzer-no-link' in get_option('c_args')
    executable(f'fuzz-@name@', f'@name@.c', dependencies: needs, link_args: '-fsanitize=fuzzer')
  else
    static_library(f'fuzz-@name@', f'@name@.c', dependencies: needs)
  endif
endforeach
