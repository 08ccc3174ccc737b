gl_xml = files(get_option('gl_registry'))
gl_headers_dep = dependency('gl').partial_dependency(compile_args: true, includes: true)

ledger_sources += files(
  'attribs.c',
  'bindings.c',
  'calls.c',
  'contexts.c',
  'formats.c',
  'lists.c',
  'mistakes.c',
  'names.c',
  'rules.c',
  'storage.c',
) + custom_target('format_table',
  input: ['generate_formats.py', gl_xml],
  output: 'format_table.c',
  command: [python, '@INPUT@', '@OUTPUT@'])
