probe_sources += files(
  'children.c',
  'heap.c',
  'output.c',
  'threads.c',
)
