hipar_add_test(tools SOURCES cc_command.c cc_targets.c)
add_dependencies(test-tools hipar-cc)
