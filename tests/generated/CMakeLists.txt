hipar_add_test(generated SOURCES generated.c groups.c launches.c slips.c writer.c LIBRARIES ${CMAKE_DL_LIBS})
hipar_add_gpu_run(generated.amd test-generated amd)
hipar_add_gpu_run(generated.nvidia test-generated nvidia)

hipar_add_test(misuse SOURCES misuse/fields.c misuse/misuse.c misuse/moves.c misuse/work.c KERNELS misuse/kernels.c
               NEEDS_FACTS)
