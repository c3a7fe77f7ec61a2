hipar_add_program(jit-rank SOURCES rank.c)

hipar_add_test(jit SOURCES fixtures.c modules.c cache.c export.c embedded.c elementwise.c tuning.c rtc.c
               KERNELS kernels.c
               KERNEL_OPTIONS --targets=host --embed-source -DSTEP=1 -I${CMAKE_CURRENT_SOURCE_DIR}/include)
target_compile_definitions(test-jit PRIVATE HAVE_AMD=$<BOOL:${HIPAR_HAVE_AMD}> HAVE_NVIDIA=$<BOOL:${HIPAR_HAVE_NVIDIA}>)
add_dependencies(test-jit jit-rank)
