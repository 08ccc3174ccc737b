# In the order in which they are joined.
agent_scripts = []
agent_parts = []
foreach name : ['records', 'stacks', 'sources', 'contexts', 'webgl', 'agent']
  agent_scripts += files(f'agent/@name@.js')
  agent_parts += 'page_agent=@INPUT' + agent_scripts.length().to_string() + '@'
endforeach
agent = custom_target('page-agent',
  input: [embed_script, agent_scripts],
  output: 'page_agent.c',
  command: [python, '@INPUT0@', '@OUTPUT@', agent_parts])

page_dep = declare_dependency(
  sources: [agent, files(
    'browser.c',
    'console.c',
    'devtools.c',
    'ending.c',
    'events.c',
    'holders.c',
    'loose_json.c',
    'page.c',
    'realms.c',
    'retainer_text.c',
    'retainers.c',
    'script_text.c',
    'scripts.c',
    'server.c',
    'snapshot.c',
    'source_map.c',
    'targets.c',
    'webgl.c',
  )],
  dependencies: [files_dep, ledger_dep])
