if(MPI_Fortran_FOUND AND MPI_Fortran_HAVE_F08_MODULE)
    hipar_add_fortran_program(example-shallow_water basin.f90 kernels.c MPI OPTIONS -ffp-contract=off)
    hipar_compare_ranks(example.shallow_water.ranks example-shallow_water "RANKS=1 2 4 6;HIPAR_TEST_SMALL=1")
endif()
