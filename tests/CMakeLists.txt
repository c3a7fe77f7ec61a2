include(GoogleTest)

# Each architecture is one more compile of every kernel.
foreach(vendor amd nvidia)
    list(JOIN ${vendor}_for_tests , architectures)
    if(architectures AND NOT HIPAR_CC_FLAGS MATCHES "--${vendor}-arch")
        list(APPEND HIPAR_CC_FLAGS --${vendor}-arch=${architectures})
    endif()
endforeach()
# For work on hipar, code for a card that is not here is built quickly. The library's, the examples' and the benchmarks'
# kernels are still optimised for every target, and so are the tests' in the tree of CI's stage `interpreted`.
if(amd_is_only_built)
    list(APPEND HIPAR_CC_FLAGS -Xamd=-O1)
endif()
if(HIPAR_FEW_ARCHITECTURES AND NOT CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(APPEND HIPAR_CC_FLAGS -Xhost=-march=native)
endif()
if(HIPAR_TEST_TARGETS)
    list(APPEND HIPAR_CC_FLAGS --targets=${HIPAR_TEST_TARGETS})
endif()

# Shared where libhipar is, so that the programs do not each hold a copy of googletest.
add_library(hipar-test-shim shim/runner.cpp shim/checks.c shim/fixtures.c)
set_target_properties(hipar-test-shim PROPERTIES C_VISIBILITY_PRESET default CXX_VISIBILITY_PRESET default)
hipar_strict(hipar-test-shim)
target_include_directories(hipar-test-shim PUBLIC shim)
foreach(part CHECK LINT MPI AMD NVIDIA NVIDIA_HIP_HEADERS)
    target_compile_definitions(hipar-test-shim PUBLIC TEST_HAVE_${part}=$<BOOL:${HIPAR_HAVE_${part}}>)
endforeach()
target_link_libraries(hipar-test-shim PUBLIC hipar::hipar Threads::Threads m PRIVATE GTest::gtest)

function(hipar_add_gpu_run name program vendor)
    add_test(NAME ${name} COMMAND ${program} ${vendor})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS ${vendor} RESOURCE_LOCK ${vendor})
endfunction()

# hipar_add_test(<name> SOURCES <file>... [KERNELS <file>...] [WITH <file>...] [KERNEL_OPTIONS <option>...]
#                [LIBRARIES <target>...] [NEEDS_FACTS])
#
# Makes bin/test-<name>. To ctest, each test on a CPU device is one test, and so is the whole program on each vendor's
# GPUs, which are slow to start. With HIPAR_TEST_BOTH_ROUTES, bin/test-<name>-cuda-route has the same tests, with
# kernels built for NVIDIA alone by the route that does without HIP, and unless they need its facts, with no lint.
function(hipar_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg NEEDS_FACTS "" "SOURCES;KERNELS;WITH;KERNEL_OPTIONS;LIBRARIES")
    list(REMOVE_ITEM ARGN NEEDS_FACTS)
    set(program test-${name})
    hipar_add_program(${program} ${ARGN} LIBRARIES hipar-test-shim)
    gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_PREFIX ${name}.
                         TEST_FILTER "-*/amd*:*/nvidia*" EXTRA_ARGS none,host,check
                         PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
    if(arg_KERNELS)
        hipar_add_gpu_run(${name}.amd ${program} amd)
        hipar_add_gpu_run(${name}.nvidia ${program} nvidia)
    endif()

    if(arg_KERNELS AND NOT arg_WITH AND HIPAR_TEST_BOTH_ROUTES AND HIPAR_ROUTE STREQUAL hip)
        if(NOT arg_NEEDS_FACTS)
            list(APPEND arg_KERNEL_OPTIONS --no-lint)
        endif()
        # -O0 saves time on the host's code, which is not run; GPU code is always optimised.
        hipar_add_program(${program}-cuda-route SOURCES ${arg_SOURCES} KERNELS ${arg_KERNELS}
                          KERNEL_OPTIONS ${arg_KERNEL_OPTIONS} --targets=nvidia --nvidia-route=cuda -O0
                          LIBRARIES hipar-test-shim ${arg_LIBRARIES})
        hipar_add_gpu_run(${name}.nvidia-cuda-route ${program}-cuda-route nvidia)
        set_tests_properties(${name}.nvidia-cuda-route PROPERTIES ENVIRONMENT
                             "HIPAR_PLUGIN_PATH=${HIPAR_PLUGIN_DIR}/cuda-route")
    endif()
endfunction()

hipar_add_folders(backends/* * tools/*)
