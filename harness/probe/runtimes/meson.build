probe_sources += files(
  'java.c',
  'lua.c',
  'python.c',
  'qml.c',
  'reported.c',
  'scripts.c',
)
