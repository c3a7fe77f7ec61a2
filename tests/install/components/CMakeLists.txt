cmake_minimum_required(VERSION 3.22)
project(components C Fortran)
find_package(hipar 0.2 REQUIRED COMPONENTS mpi fortran)

add_executable(plate "${EXAMPLES}/fortran/plate.f90")
hipar_add_kernels(plate "${EXAMPLES}/fortran/kernels.c")
target_link_libraries(plate PRIVATE hipar::fortran)

add_executable(multigrid "${EXAMPLES}/multigrid/main.c" "${EXAMPLES}/common/example.c")
hipar_add_kernels(multigrid "${EXAMPLES}/multigrid/kernels.c")
target_include_directories(multigrid PRIVATE "${EXAMPLES}/common")
target_link_libraries(multigrid PRIVATE hipar::mpi)

add_executable(heat "${EXAMPLES}/heat/heat.c" "${EXAMPLES}/common/example.c")
hipar_add_kernels(heat "${EXAMPLES}/heat/kernels.c" EMBED_SOURCE)
target_include_directories(heat PRIVATE "${EXAMPLES}/common")

if(HAVE_LINT)
    set(physics "${EXAMPLES}/dynamics/potential.c" "${EXAMPLES}/dynamics/atoms.c")
    add_executable(dynamics "${EXAMPLES}/dynamics/main.c" "${EXAMPLES}/dynamics/loops_hipar.c" ${physics}
                   "${EXAMPLES}/common/example.c")
    hipar_add_kernels(dynamics "${EXAMPLES}/dynamics/kernels.c" WITH ${physics})
    target_include_directories(dynamics PRIVATE "${EXAMPLES}/common")
endif()
