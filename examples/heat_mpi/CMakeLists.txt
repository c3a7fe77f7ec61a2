if(NOT HIPAR_HAVE_MPI)
    return()
endif()
hipar_add_example(heat_mpi SOURCES main.c slab.c KERNELS kernels.c LIBRARIES examples-common MPI::MPI_C)

# add_comparison(<name> <environment> <argument>...)
function(add_comparison name environment)
    add_test(NAME example.heat_mpi.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare ${MPIEXEC_EXECUTABLE}
                                                   $<TARGET_FILE:example-heat_mpi> ${ARGN})
    set_tests_properties(example.heat_mpi.${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
endfunction()

# Three planes leave the last of four ranks with none.
add_comparison(ranks "" 37 29 14 25)
add_comparison(empty_rank "" 37 29 3 5)
add_comparison(device_pointers HIPAR_DEVICE=host --gpu-aware 37 29 14 25)

# These devices run work as late as they may, so a missing wait gives a wrong field.
if(HIPAR_HAVE_CHECK)
    add_comparison(check HIPAR_DEVICE=check --gpu-aware 9 7 11 5)
endif()
if(TARGET fake-hip)
    set_target_properties(example-heat_mpi PROPERTIES ENABLE_EXPORTS ON)
    add_comparison(fake-hip "HIPAR_DEVICE=amd;LD_PRELOAD=$<TARGET_FILE:fake-hip>" 37 29 14 25)
endif()
