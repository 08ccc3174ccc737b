harness_inc = include_directories('.')
glib_dep = dependency('glib-2.0', version: '>=2.72')
embed_script = files('embed.py')

# Inside the program under test.
subdir('include')
subdir('ledger')
subdir('probe')

# The supervisor, in the order that data flows.
subdir('model')
subdir('files')
subdir('run')
subdir('naming')
subdir('judge')
subdir('explain')
subdir('report')
subdir('cli')

if installing
  subdir('pytest')
endif
