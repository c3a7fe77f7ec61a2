# The corpus. Each part is a file of bodies, which is compiled once for each side. A part that is a number is a seed.
set(HIPAR_BENCH_CORPUS "" CACHE STRING "Bodies for hipar-bench: all, files of bench/corpus/bodies, or seeds, as in all;1;2")
set(HIPAR_BENCH_SEED_NESTS 16 CACHE STRING "How many nests each seed of HIPAR_BENCH_CORPUS gives")

set(parts ${HIPAR_BENCH_CORPUS})
list(TRANSFORM parts REPLACE "^(all|ON)$" "sample;streams;stencils;layouts;heavy;groups")
list(FILTER parts EXCLUDE REGEX "^OFF$")
list(REMOVE_DUPLICATES parts)
set(is_sample 0)
if("${parts}" STREQUAL "")
    set(parts sample)
    set(is_sample 1)
endif()
target_compile_definitions(hipar-bench PRIVATE CORPUS_IS_SAMPLE=${is_sample})

add_executable(hipar-bench-generate corpus/generate.c)
hipar_strict(hipar-bench-generate)

# The bodies are staged, since the loops are compiled when hipar-bench runs.
set(corpus_folder "${folder}/corpus")
stage(corpus_files corpus/notation.h corpus/sides/by_hand.h corpus/sides/serial.h corpus/sides/loops.h)
set(includes)
foreach(part IN LISTS parts)
    set(bodies "${corpus_folder}/bodies/${part}.h")
    if(part MATCHES "^[0-9]+$")
        add_custom_command(OUTPUT "${bodies}" DEPENDS hipar-bench-generate VERBATIM
                           COMMAND "${CMAKE_COMMAND}" -E make_directory "${corpus_folder}/bodies"
                           COMMAND hipar-bench-generate "${bodies}" ${part} ${HIPAR_BENCH_SEED_NESTS})
        list(APPEND corpus_files "${bodies}")
    elseif(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/corpus/bodies/${part}.h")
        stage(corpus_files corpus/bodies/${part}.h)
    else()
        message(FATAL_ERROR "HIPAR_BENCH_CORPUS: '${part}' is not all, a seed, or a file of bench/corpus/bodies")
    endif()
    string(APPEND includes "#include \"bodies/${part}.h\"\n")

    set(draft "${CMAKE_CURRENT_BINARY_DIR}/draft_${part}.c")
    file(CONFIGURE OUTPUT "${draft}" CONTENT "#include \"corpus/sides/draft.h\"\n#include \"${bodies}\"\n")
    set_source_files_properties("${draft}" PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}")
    hipar_add_kernels(hipar-bench "${draft}")
    # Only a GPU or the check device has mappings, so the CPU's copy of these never runs.
    if(NOT is_sample AND NOT part STREQUAL groups)
        hipar_add_kernels(hipar-bench "${draft}" DEFINES HP_ALL_MAPPINGS OPTIONS -O0)
    endif()
endforeach()

file(CONFIGURE OUTPUT "${corpus_folder}/loops.c" CONTENT "#include \"sides/loops.h\"\n${includes}")
set(corpus_plain "${CMAKE_CURRENT_BINARY_DIR}/plain.hip")
file(CONFIGURE OUTPUT "${corpus_plain}" CONTENT "#include \"corpus/sides/plain.h\"\n${includes}")
set(entries "${CMAKE_CURRENT_BINARY_DIR}/entries.c")
file(CONFIGURE OUTPUT "${entries}" CONTENT "#include \"corpus/sides/entries.h\"\n${includes}")
set_source_files_properties("${entries}" PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR};${corpus_folder}"
                            COMPILE_OPTIONS -Wno-unused-function)
target_sources(hipar-bench PRIVATE "${entries}" corpus/choices.c corpus/sizes.c corpus/trial.c rows/corpus.c)
hipar_add_kernels(hipar-bench corpus/data.c)

add_custom_target(hipar-bench-bodies DEPENDS ${corpus_files})
add_dependencies(hipar-bench hipar-bench-bodies)

# bench.quick compares the drafts on the host with the loops. These add the check device, and a GPU with plain HIP.
add_test(NAME bench.corpus COMMAND hipar-bench --quick kinds_worst phases_worst)
add_test(NAME bench.corpus.check COMMAND hipar-bench --quick kinds_worst phases_worst)
set_tests_properties(bench.corpus.check PROPERTIES ENVIRONMENT HIPAR_DEVICE=check DISABLED $<NOT:$<BOOL:${HIPAR_HAVE_CHECK}>>)
set_tests_properties(bench.corpus bench.corpus.check PROPERTIES SKIP_REGULAR_EXPRESSION " skipped: " TIMEOUT 300)
