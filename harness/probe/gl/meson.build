probe_sources += files(
  'callbacks.c',
  'calls.c',
  'displays.c',
  'pictures.c',
  'windowing.c',
) + custom_target('wrappers',
  input: ['generate/wrappers.py', gl_xml],
  depend_files: ['generate/extension_rules.py', 'generate/gl_rules.py', 'generate/window_rules.py'],
  output: 'wrappers.c',
  command: [python, '-B', '@INPUT@', '@OUTPUT@'])
