executable('glload', 'glload.c', dependencies: [egl_dep, gles_dep],
           override_options: ['optimization=2', 'b_sanitize=none'])
executable('stress', 'stress.c', dependencies: desktop_gl_deps,
           override_options: ['optimization=2', 'b_sanitize=none'])
executable('vkload', 'vkload.c', dependencies: [vulkan_dep, quad_dep],
           include_directories: '../tests/programs/vulkan',
           override_options: ['optimization=2', 'b_sanitize=none', 'warning_level=1'])
