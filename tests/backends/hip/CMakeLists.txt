if(NOT HIPAR_HAVE_AMD OR HIPAR_SANITIZE)
    return() # the tests replace malloc, and the fake is preloaded; a sanitizer allows neither
endif()
cmake_path(GET HIPAR_HIP_LIBRARY PARENT_PATH hip_libraries)
find_path(HIPAR_COMGR_INCLUDE_DIR amd_comgr.h HINTS ${HIPAR_HIP_INCLUDE_DIR} PATH_SUFFIXES amd_comgr)
find_library(HIPAR_COMGR_LIBRARY amd_comgr HINTS ${hip_libraries})
if(NOT HIPAR_COMGR_INCLUDE_DIR OR NOT HIPAR_COMGR_LIBRARY)
    message(STATUS "hipar: the fake HIP runtime is off: amd_comgr not found")
    return()
endif()
list(GET amd_for_tests 0 processor)

# add_fake_runtime(<target> <source>...): the sources are what runs its launches.
function(add_fake_runtime target)
    file(GLOB sources CONFIGURE_DEPENDS runtime/*.c ${ARGN})
    add_library(${target} SHARED ${sources})
    hipar_strict(${target})
    # Its functions have HIP's parameters, whether or not they need them.
    target_compile_options(${target} PRIVATE -Wno-unused-parameter)
    target_compile_definitions(${target} PUBLIC __HIP_PLATFORM_AMD__ TESTED_PROCESSOR="${processor}")
    target_include_directories(${target} PUBLIC runtime PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_include_directories(${target} SYSTEM PUBLIC ${HIPAR_HIP_INCLUDE_DIR} PRIVATE ${HIPAR_COMGR_INCLUDE_DIR})
    target_link_libraries(${target} PRIVATE ${HIPAR_COMGR_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
    # It is preloaded, so any other name that it exported could take the place of one of the program's.
    set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET default)
    target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/runtime/exports.map)
endfunction()

add_fake_runtime(fake-hip stand_in.c)
hipar_add_test(fake-hip SOURCES support.c heap.c rules.c devices.c launches.c failures.c memory.c LIBRARIES fake-hip
               ${CMAKE_DL_LIBS})
hipar_add_kernels(test-fake-hip kernels.c TARGETS host amd OPTIONS -Wno-unused-parameter)

# Runs the AMD tests of bin/test-<name> on the GPU that is not the current one.
function(add_fake_run name version filter)
    set(test ${name}.fake-hip-${version})
    add_test(NAME ${test} COMMAND test-${name} amd:1 --gtest_filter=${filter})
    set_tests_properties(${test} PROPERTIES TIMEOUT 300 ENVIRONMENT FAKE_HIP_VERSION=${version})
    hipar_preload_fake_hip(${test})
endfunction()

# Two that are left out give a GPU work that takes a CPU minutes. The others reduce into an array, and the CPU code that
# the fake runs cannot follow a GPU's plan for that.
add_fake_run(runtime 60300000 -*grids_past*:*never_stale*:unwritten.*)
add_fake_run(runtime 71400000 recordings.*:programs.*)
add_fake_run(tracing 60300000 *)

# An older disassembler misreads the 16-bit registers in a recent clang's code for gfx1100.
find_path(HIPAR_LLVM_INCLUDE_DIR llvm-c/Disassembler.h PATHS /usr/lib/llvm-22/include NO_DEFAULT_PATH)
find_library(HIPAR_LLVM_LIBRARY LLVM PATHS ${HIPAR_LLVM_INCLUDE_DIR}/../lib NO_DEFAULT_PATH)
if(NOT HIPAR_LLVM_INCLUDE_DIR OR NOT HIPAR_LLVM_LIBRARY)
    message(STATUS "hipar: the interpreter of AMD's code is off: LLVM 22 (llvm-22-dev) not found")
    return()
endif()
add_fake_runtime(interpreted-hip interpreter/*.c)
target_include_directories(interpreted-hip SYSTEM PRIVATE ${HIPAR_LLVM_INCLUDE_DIR})
target_link_libraries(interpreted-hip PRIVATE ${HIPAR_LLVM_LIBRARY} m)
target_compile_options(interpreted-hip PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math
                       -fno-semantic-interposition)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT CMAKE_CROSSCOMPILING)
    target_compile_options(interpreted-hip PRIVATE -march=native)
endif()

hipar_add_test(interpreter SOURCES support.c interpreted.c harshness.c meanings.c planted.c
               LIBRARIES interpreted-hip ${CMAKE_DL_LIBS})
