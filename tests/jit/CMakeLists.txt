hipar_add_program(jit-rank SOURCES rank.c)

hipar_add_test(jit SOURCES fixtures.c modules.c cache.c export.c embedded.c elementwise.c tuning.c rtc.c slips.c
               KERNELS kernels.c
               KERNEL_OPTIONS --targets=host --embed-source -DSTEP=1 -I${CMAKE_CURRENT_SOURCE_DIR}/include)
add_dependencies(test-jit jit-rank)
