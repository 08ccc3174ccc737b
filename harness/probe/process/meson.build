probe_sources += files(
  'children.c',
  'descriptors.c',
  'ends.c',
  'heap.c',
  'mappings.c',
  'origins.c',
  'output.c',
  'ranges.c',
  'sandbox.c',
  'shared.c',
  'threads.c',
)
