if(NOT HIPAR_HAVE_MPI)
    return()
endif()
hipar_add_example(heat_mpi SOURCES main.c slab.c KERNELS kernels.c LIBRARIES examples-common MPI::MPI_C)

# Three planes leave the last of four ranks with none.
hipar_compare_ranks(example.heat_mpi.ranks example-heat_mpi "" 37 29 14 25)
hipar_compare_ranks(example.heat_mpi.empty_rank example-heat_mpi "" 37 29 3 5)
hipar_compare_ranks(example.heat_mpi.device_pointers example-heat_mpi HIPAR_DEVICE=host --gpu-aware 37 29 14 25)

# These devices run work as late as they may, so a missing wait gives a wrong field.
if(HIPAR_HAVE_CHECK)
    hipar_compare_ranks(example.heat_mpi.check example-heat_mpi HIPAR_DEVICE=check --gpu-aware 9 7 11 5)
endif()
if(TARGET fake-hip)
    hipar_compare_ranks(example.heat_mpi.fake-hip example-heat_mpi HIPAR_DEVICE=amd 37 29 14 25)
    hipar_preload_fake_hip(example.heat_mpi.fake-hip)
endif()
