# How the project's own targets are built.

set(HIPAR_TARGETS host)
foreach(target check amd nvidia)
    string(TOUPPER ${target} part)
    if(HIPAR_HAVE_${part})
        list(APPEND HIPAR_TARGETS ${target})
    endif()
endforeach()

list(APPEND HIPAR_CC_FLAGS -Wall -Wextra "$<$<BOOL:${HIPAR_WERROR}>:-Werror>")

# Strict warnings, and the sanitizers of HIPAR_SANITIZE.
function(hipar_strict target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wundef -Wformat=2 -Wvla
                           "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                           "$<$<BOOL:${HIPAR_WERROR}>:-Werror>")
    if(HIPAR_SANITIZE)
        target_compile_options(${target} PRIVATE -g -fsanitize=${HIPAR_SANITIZE} -fno-sanitize-recover=all)
        target_link_options(${target} PUBLIC "$<BUILD_INTERFACE:-fsanitize=${HIPAR_SANITIZE}>")
    endif()
endfunction()

add_custom_target(hipar-private-files)

# Puts a plugin, or a program that only hipar runs, in lib/hipar of the build and install trees.
function(hipar_private_file target)
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${HIPAR_PLUGIN_DIR}>"
                          RUNTIME_OUTPUT_DIRECTORY "$<1:${HIPAR_PLUGIN_DIR}>")
    install(TARGETS ${target} LIBRARY DESTINATION lib/hipar RUNTIME DESTINATION lib/hipar)
    add_dependencies(hipar-private-files ${target})
endfunction()

# hipar_add_program(<target> SOURCES <file>... [KERNELS <file>...] [WITH <file>...] [KERNEL_OPTIONS <option>...]
#                   [LIBRARIES <target>...])
function(hipar_add_program target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;WITH;KERNEL_OPTIONS;LIBRARIES")
    add_executable(${target} ${arg_SOURCES} ${arg_WITH})
    hipar_strict(${target})
    target_link_libraries(${target} PRIVATE hipar::hipar m ${arg_LIBRARIES})
    add_dependencies(${target} hipar-private-files)
    if(arg_KERNELS)
        hipar_add_kernels(${target} ${arg_KERNELS} WITH ${arg_WITH} OPTIONS ${arg_KERNEL_OPTIONS})
    endif()
endfunction()

# hipar_add_example(<name> <what hipar_add_program takes>) makes bin/example-<name>. Run with no arguments it must
# check its own result; it is a test on the default device. Exit status 77 is a skip.
function(hipar_add_example name)
    hipar_add_program(example-${name} ${ARGN})
    add_test(NAME example.${name} COMMAND example-${name})
    set_tests_properties(example.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

# hipar_compare_ranks(<test> <program> <environment> <argument>...) is a test that runs examples/common/compare-ranks.
function(hipar_compare_ranks name program environment)
    add_test(NAME ${name} COMMAND "${PROJECT_SOURCE_DIR}/examples/common/compare-ranks" ${MPIEXEC_EXECUTABLE}
                                  $<TARGET_FILE:${program}> ${ARGN})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
endfunction()

# Gives a test the fake of AMD's runtime. LD_PRELOAD cannot hold a path with a space, so it has only the name.
function(hipar_preload_fake_hip test)
    set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT_MODIFICATION "LD_PRELOAD=set:$<TARGET_FILE_NAME:fake-hip>"
                 "LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:fake-hip>")
endfunction()

# hipar_add_fortran_program(<target> <source> <kernels> [MPI] [<what hipar_add_kernels takes>...]) also makes a test of
# it, on the default and the check device.
function(hipar_add_fortran_program target source kernels)
    cmake_parse_arguments(PARSE_ARGV 3 arg MPI "" "")
    add_executable(${target} ${source})
    hipar_add_kernels(${target} ${kernels} ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(${target} PRIVATE hipar::fortran)
    set(modules hipar-fortran)
    if(arg_MPI)
        target_link_libraries(${target} PRIVATE hipar::fortran_mpi MPI::MPI_Fortran)
        list(APPEND modules hipar-fortran-mpi)
    endif()
    if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
        set(strict -std=f2018 -Wall -Wextra -Wimplicit-interface -Wno-compare-reals "$<$<BOOL:${HIPAR_WERROR}>:-Werror>")
        foreach(each ${target} ${modules})
            target_compile_options(${each} PRIVATE ${strict})
        endforeach()
        # So that a built tree runs on a machine without Fortran.
        target_link_options(${target} PRIVATE -static-libgfortran)
    endif()
    string(REPLACE - . test ${target})
    add_test(NAME ${test} COMMAND ${target})
    add_test(NAME ${test}.check COMMAND ${target})
    set_tests_properties(${test}.check PROPERTIES ENVIRONMENT HIPAR_DEVICE=check DISABLED $<NOT:$<BOOL:${HIPAR_HAVE_CHECK}>>)
endfunction()
