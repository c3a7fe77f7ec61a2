hipar_add_test(tools SOURCES amd_code.c command.c heads.c compilers.c programs.c targets.c vectors.c with.c)
string(LENGTH "${HIPAR_SANITIZE}" sanitized)
target_compile_definitions(test-tools PRIVATE CUDA_HOST_CXX="${HIPAR_CUDA_HOST_CXX}"
                           "LINKS_PLAINLY=$<AND:$<BOOL:${BUILD_SHARED_LIBS}>,$<NOT:$<BOOL:${sanitized}>>>")
add_dependencies(test-tools hipar-cc)
