hipar_add_test(tools SOURCES command.c programs.c targets.c)
string(LENGTH "${HIPAR_SANITIZE}" sanitized)
target_compile_definitions(test-tools PRIVATE
                           "LINKS_PLAINLY=$<AND:$<BOOL:${BUILD_SHARED_LIBS}>,$<NOT:$<BOOL:${sanitized}>>>")
add_dependencies(test-tools hipar-cc)
