if(HIPAR_HAVE_OPENMP)
    add_executable(multigrid-openmp openmp.c)
    hipar_strict(multigrid-openmp)
    target_link_libraries(multigrid-openmp PRIVATE OpenMP::OpenMP_C m)
    add_test(NAME example.multigrid.openmp COMMAND multigrid-openmp 32)
endif()
if(NOT HIPAR_HAVE_MPI)
    return()
endif()
# With no fused multiply-adds, a cell's bits cannot depend on where in its block it lies.
hipar_add_example(multigrid SOURCES main.c KERNELS kernels.c KERNEL_OPTIONS -ffp-contract=off --embed-source
                  LIBRARIES examples-common hipar::mpi)

# Of five ranks in a row, one has no cells.
hipar_compare_ranks(example.multigrid.ranks example-multigrid "HIPAR_DEVICE=host;RANKS=1 2 4 5 8" 32)
if(HIPAR_HAVE_CHECK)
    hipar_compare_ranks(example.multigrid.check example-multigrid "HIPAR_DEVICE=check;RANKS=1 4" 16)
endif()
