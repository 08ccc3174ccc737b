# Relative, so that an installed tree works wherever it is moved.
private_from_bindir = run_command(python, '-c',
  'import os, sys; print(os.path.relpath(*sys.argv[1:]), end="")',
  get_option('prefix') / private_libdir, get_option('prefix') / get_option('bindir'),
  check: true).stdout()

cli_lib = static_library('cli',
  'baselines.c',
  'batch.c',
  'command_diff.c',
  'command_doctor.c',
  'command_init.c',
  'command_judge.c',
  'command_report.c',
  'command_run.c',
  'command_update.c',
  'console.c',
  'doctor_subject.c',
  'doctor_vulkan.c',
  'main.c',
  'options.c',
  'outputs.c',
  'parts.c',
  'plan.c',
  c_args: ['-DPLATEAU_VERSION="@0@"'.format(meson.project_version()),
           '-DPRIVATE_FROM_BINDIR="@0@"'.format(private_from_bindir)],
  dependencies: [files_dep, judge_dep, report_dep, plateau_h_dep, cc.find_library('dl'),
                 vulkan_headers_dep,
                 dependency('egl').partial_dependency(compile_args: true)])
cli_dep = declare_dependency(link_whole: cli_lib, dependencies: [files_dep, judge_dep, report_dep])

if installing
  install_man('plateau.1')
  install_data('completion.bash', rename: 'plateau',
               install_dir: get_option('datadir') / 'bash-completion' / 'completions')
endif
