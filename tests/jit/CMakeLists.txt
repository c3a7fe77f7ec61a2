hipar_add_program(jit-rank SOURCES rank.c)

include_directories(.)
hipar_add_test(jit SOURCES fixtures.c modules.c cache.c export.c embedded.c elementwise.c rtc.c slips.c ../tune/tuning.c
               ../tune/slips.c
               KERNELS kernels.c
               KERNEL_OPTIONS --targets=host --embed-source -DSTEP=1 -I${CMAKE_CURRENT_SOURCE_DIR}/include)
add_dependencies(test-jit jit-rank)
