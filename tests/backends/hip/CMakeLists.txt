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

file(GLOB sources CONFIGURE_DEPENDS runtime/*.c)
add_library(fake-hip SHARED ${sources})
hipar_strict(fake-hip)
set_target_properties(fake-hip PROPERTIES C_VISIBILITY_PRESET default)
# Its functions have HIP's parameters, whether or not they need them.
target_compile_options(fake-hip PRIVATE -Wno-unused-parameter)
target_compile_definitions(fake-hip PUBLIC __HIP_PLATFORM_AMD__ TESTED_PROCESSOR="${processor}")
target_include_directories(fake-hip PUBLIC runtime PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(fake-hip SYSTEM PUBLIC ${HIPAR_HIP_INCLUDE_DIR} PRIVATE ${HIPAR_COMGR_INCLUDE_DIR})
target_link_libraries(fake-hip PRIVATE ${HIPAR_COMGR_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})

hipar_add_test(fake-hip SOURCES support.c heap.c rules.c devices.c launches.c failures.c memory.c LIBRARIES fake-hip
               ${CMAKE_DL_LIBS})
hipar_add_kernels(test-fake-hip kernels.c TARGETS host amd OPTIONS -Wno-unused-parameter)

# Runs the AMD tests of bin/test-<name> on the GPU that is not the current one.
function(add_fake_run name version filter)
    set(test ${name}.fake-hip-${version})
    add_test(NAME ${test} COMMAND test-${name} amd:1 --gtest_filter=${filter})
    set_tests_properties(${test} PROPERTIES TIMEOUT 300 ENVIRONMENT
                         "LD_PRELOAD=$<TARGET_FILE:fake-hip>;FAKE_HIP_VERSION=${version}")
endfunction()

# Two that are left out give a GPU work that takes a CPU minutes. The others reduce into an array, and the CPU code that
# the fake runs cannot follow a GPU's plan for that.
add_fake_run(runtime 60300000 -*grids_past*:*never_stale*:unwritten.*)
add_fake_run(runtime 71400000 recordings.*:programs.*)
add_fake_run(tracing 60300000 *)
