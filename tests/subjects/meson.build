# Small programs on real engines, each with healthy and leaky variants that its truth.json lists.
# Optimised like a game's debug build; their variants share one signature and may ignore it.
subject_options = ['optimization=1', 'b_sanitize=none', 'warning_level=1', 'werror=false']
threads_dep = dependency('threads')
egl_dep = dependency('egl')
gles_dep = dependency('glesv2')
vulkan_dep = dependency('vulkan')

quad_shaders = []
foreach stage : ['vert', 'frag']
  quad_shaders += custom_target(input: 'vk-raw/quad.' + stage, output: '@PLAINNAME@.h',
    command: [find_program('glslangValidator'), '--quiet', '-V', '--vn', 'quad_' + stage,
              '-o', '@OUTPUT@', '@INPUT@'])
endforeach
quad_dep = declare_dependency(sources: quad_shaders, include_directories: '.')

foreach name, subject : {
  'gles': ['main.c', [egl_dep, gles_dep]],
  'glfw': ['main.c', [dependency('glfw3', required: get_option('tests')),
                      dependency('epoxy', required: get_option('tests'))]],
  'sdl2': ['main.c', [dependency('sdl2', required: get_option('tests'))]],
  'sfml': ['main.cpp', [dependency('sfml-graphics', required: get_option('tests'))]],
  'vk-placebo': ['main.c', [vulkan_dep, dependency('libplacebo', required: get_option('tests'))]],
  'vk-raw': ['main.c', [vulkan_dep, quad_dep, dependency('xcb', required: get_option('tests'))]],
}
  executable(name, name / subject[0], dependencies: subject[1] + threads_dep,
             override_options: subject_options, c_args: '-Wno-shadow')
endforeach
