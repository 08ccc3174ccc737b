unwind_sources = files('rules.c', 'unwind.c')
probe_sources += unwind_sources
