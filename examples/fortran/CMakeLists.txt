if(HIPAR_HAVE_FORTRAN)
    hipar_add_fortran_program(example-fortran plate.f90 kernels.c)
endif()
