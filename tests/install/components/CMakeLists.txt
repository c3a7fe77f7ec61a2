cmake_minimum_required(VERSION 3.22)
project(components C Fortran)
find_package(hipar REQUIRED COMPONENTS mpi fortran)

add_executable(plate "${EXAMPLES}/fortran/plate.f90")
hipar_add_kernels(plate "${EXAMPLES}/fortran/kernels.c")
target_link_libraries(plate PRIVATE hipar::fortran)

add_executable(multigrid "${EXAMPLES}/multigrid/main.c" "${EXAMPLES}/common/example.c")
hipar_add_kernels(multigrid "${EXAMPLES}/multigrid/kernels.c")
target_include_directories(multigrid PRIVATE "${EXAMPLES}/common")
target_link_libraries(multigrid PRIVATE hipar::mpi)
