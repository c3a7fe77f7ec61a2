set(folder "${PROJECT_BINARY_DIR}/lib/hipar-bench")
set(kernels phases ranges tiles nests stencil particles teams matrices element cells sweeps halves quick)
list(TRANSFORM kernels REPLACE .+ kernels/\\0.c)
hipar_add_program(hipar-bench KERNELS ${kernels} LIBRARIES ${CMAKE_DL_LIBS}
                  SOURCES main.c job.c measure.c modules.c stored.c rows/algorithms.c rows/cells.c rows/codes.c rows/collectives.c rows/dense.c
                          rows/halves.c rows/hints.c rows/jit.c rows/nests.c rows/runtime.c rows/segments.c rows/sweeps.c rows/teams.c)
if(HIPAR_HAVE_LINT)
    target_sources(hipar-bench PRIVATE rows/batches.c rows/existing.c kernels/program.c)
    hipar_add_kernels(hipar-bench kernels/existing.c WITH kernels/program.c)
    hipar_add_kernels(hipar-bench kernels/chains.c EMBED_SOURCE)
    hipar_add_kernels(hipar-bench kernels/chains.c DEFINES WITHOUT_SOURCE)
endif()
target_compile_definitions(hipar-bench PRIVATE BENCH_HAS_LINT=$<BOOL:${HIPAR_HAVE_LINT}>)
# Callbacks have their type's parameters, whether or not they need them.
target_compile_options(hipar-bench PRIVATE -Wno-unused-parameter)

# The loops share hipar's OpenMP runtime, since two teams of threads would disturb each other.
set(openmp -fopenmp-simd)
if(HIPAR_HAVE_OPENMP)
    set(openmp ${OpenMP_C_FLAGS})
    target_link_libraries(hipar-bench PRIVATE OpenMP::OpenMP_C)
else()
    target_compile_options(hipar-bench PRIVATE -Wno-unknown-pragmas)
endif()
cmake_path(GET CMAKE_C_COMPILER FILENAME compiler)
set_source_files_properties(modules.c PROPERTIES COMPILE_DEFINITIONS
                            "_GNU_SOURCE;BENCH_CC=\"${compiler}\";BENCH_OPENMP=\"${openmp}\"")

# stage(<list> <source>...) copies what hipar-bench compiles when it runs, and adds the copies to the list.
function(stage copies)
    foreach(source IN LISTS ARGN)
        add_custom_command(OUTPUT "${folder}/${source}" DEPENDS ${source} COMMENT "Staging ${source}" VERBATIM
                           COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/${source}" "${folder}/${source}")
        list(APPEND ${copies} "${folder}/${source}")
    endforeach()
    set(${copies} ${${copies}} PARENT_SCOPE)
endfunction()

stage(staged baselines/baseline.h baselines/chains.h baselines/loops.c kernels/reverse.c kernels/stencil.c)
add_custom_target(hipar-bench-sources DEPENDS ${staged})
add_dependencies(hipar-bench hipar-bench-sources)

include(corpus/Corpus.cmake)
add_subdirectory(baselines)

add_test(NAME bench.quick COMMAND hipar-bench --quick)
set_tests_properties(bench.quick PROPERTIES ENVIRONMENT HIPAR_DEVICE=host TIMEOUT 300)

# No run is as quick as the first ratio, or as slow as the second.
file(CONFIGURE OUTPUT stored.json CONTENT [[{"cpu_kinds_worst": 1e-9, "gone": 1, "cpu_phases_worst": 1e9}]])
add_test(NAME bench.against COMMAND hipar-bench --quick --against stored.json cpu_kinds_worst cpu_phases_worst)
set_tests_properties(bench.against PROPERTIES TIMEOUT 300 PASS_REGULAR_EXPRESSION
                     "cpu_kinds_worst +was [^\n]*\nRows in both runs: 2. Slower: 1.")

add_test(NAME bench.tables WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
         COMMAND sh -c "cat bench/runs/*.txt | bench/tables /dev/stdin docs/performance.md | diff docs/performance.md -")
