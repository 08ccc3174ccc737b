foreach name : ['ledger', 'vulkan']
  test(name, executable('test_' + name, 'test_' + name + '.c',
                        dependencies: [ledger_dep, vulkan_ledger_dep, cmocka_dep, dependency('threads')]),
       suite: 'ledger')
endforeach
