cmake_minimum_required(VERSION 3.22)
project(consumer C)

if(HIPAR_URL)
    include(FetchContent)
    FetchContent_Declare(hipar GIT_REPOSITORY "${HIPAR_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(hipar)
else()
    find_package(hipar 0.1 REQUIRED)
endif()

add_executable(consumer main.c)
hipar_add_kernels(consumer kernels.c)

if(WITH_FORTRAN)
    enable_language(Fortran)
    target_sources(consumer PRIVATE solver.f90)
    set_target_properties(consumer PROPERTIES LINKER_LANGUAGE C)
endif()
