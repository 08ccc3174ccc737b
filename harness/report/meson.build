chartjs = get_option('chartjs')
if not import('fs').is_file(chartjs)
  error(f'@chartjs@ is missing: install libjs-chart.js, or set -Dchartjs to a copy of Chart.js 3')
endif

html_assets = custom_target('html-assets',
  input: [embed_script, files(chartjs), 'html/view.js', 'html/plot.js', 'html/page.js',
          'html/page.css'],
  output: 'html_assets.c',
  command: [python, '@INPUT0@', '@OUTPUT@', 'html_chart_library=@INPUT1@',
            'html_script=@INPUT2@', 'html_script=@INPUT3@', 'html_script=@INPUT4@',
            'html_style=@INPUT5@'])

report_lib = static_library('report',
  'annotations.c',
  'benchmark.c',
  'describe.c',
  'html/chart.c',
  'html/finding.c',
  'html/markup.c',
  'html/page.c',
  'html/screens.c',
  'diff.c',
  'junit.c',
  'markdown.c',
  'progress.c',
  'screen_table.c',
  'select.c',
  'sparkline.c',
  'terminal.c',
  'text.c',
  html_assets,
  dependencies: [model_dep, cjson_dep])
report_dep = declare_dependency(link_with: report_lib, dependencies: [model_dep, cjson_dep])
