add_library(examples-common STATIC common/example.c)
hipar_strict(examples-common)
target_include_directories(examples-common PUBLIC common)
target_link_libraries(examples-common PUBLIC hipar::hipar m)

# add_examples(<folder> <name>... [SOURCES <file>...]) makes bin/example-<name> from each <folder>/<name>.c. They share
# <folder>/kernels.c and the other SOURCES. Each is a test on the default device and on the check device.
function(add_examples folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" SOURCES)
    set(library examples-${folder})
    list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
    add_library(${library} STATIC ${arg_SOURCES})
    set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
    hipar_strict(${library})
    hipar_add_kernels(${library} ${folder}/kernels.c)
    target_link_libraries(${library} PUBLIC examples-common)

    foreach(name IN LISTS arg_UNPARSED_ARGUMENTS)
        hipar_add_example(${name} SOURCES ${folder}/${name}.c LIBRARIES ${library})
        foreach(width 32 64)
            add_test(NAME example.${name}.check${width} COMMAND example-${name})
            set_tests_properties(example.${name}.check${width} PROPERTIES ENVIRONMENT HIPAR_DEVICE=check:${width}
                                 TIMEOUT 300 DISABLED $<NOT:$<BOOL:${HIPAR_HAVE_CHECK}>>)
        endforeach()
    endforeach()
endfunction()

add_examples(staging staging)
add_examples(phases local_helper fill_order false_sharing transpose)
add_examples(collectives dot histogram compaction)
add_examples(heat heat)
add_examples(plasma plasma)
add_examples(tiles matmul tensor)
add_examples(sparse spmv bfs cg SOURCES csr.c matrix_market.c)
add_examples(debugging debugging)
add_examples(nbody nbody)
include(nbody/by_hand.cmake)

hipar_add_folders(*)
