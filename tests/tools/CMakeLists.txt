hipar_add_test(tools SOURCES cc_command.c cc_targets.c)
target_compile_definitions(test-tools PRIVATE HAVE_AMD=$<BOOL:${HIPAR_HAVE_AMD}>
                           HAVE_NVIDIA=$<BOOL:${HIPAR_HAVE_NVIDIA}>
                           HAVE_NVIDIA_HIP_HEADERS=$<BOOL:${HIPAR_HAVE_NVIDIA_HIP_HEADERS}>)
add_dependencies(test-tools hipar-cc)
