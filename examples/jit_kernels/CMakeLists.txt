# Each kernel file becomes a string called <name>_source, so that the programs need no file beside them.
foreach(name contraction stencil)
    file(READ ${name}.c hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    file(CONFIGURE OUTPUT ${name}_source.h CONTENT "static const char ${name}_source[] = {${bytes} 0};\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.c)
endforeach()

foreach(name fill tensor tune)
    hipar_add_example(jit_${name} SOURCES ${name}.c LIBRARIES examples-common)
    target_include_directories(example-jit_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    set_tests_properties(example.jit_${name} PROPERTIES ENVIRONMENT HIPAR_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)
endforeach()

# The same files build ahead of time, for whoever wants to read their code or try another compiler.
add_library(examples-jit-ahead STATIC EXCLUDE_FROM_ALL)
set_target_properties(examples-jit-ahead PROPERTIES LINKER_LANGUAGE C)
hipar_add_kernels(examples-jit-ahead contraction.c DEFINES ORDER=7)
hipar_add_kernels(examples-jit-ahead stencil.c DEFINES NX=32 NY=8 NZ=8 STAGED)
