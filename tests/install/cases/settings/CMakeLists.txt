# Each way to give a C file a macro or a header. expected.h holds the C file and the kernels to the same values.
cmake_minimum_required(VERSION 3.22)
project(settings C CXX)
find_package(hipar REQUIRED)

foreach(name forced language option source)
    string(TOUPPER ${name} macro)
    file(CONFIGURE OUTPUT "${name} folder/${name}.h" CONTENT "#define IN_${macro}_HEADER 1\n")
endforeach()
file(CONFIGURE OUTPUT "language folder/source.h" CONTENT "#error the source's own folders come first\n")

add_library(far INTERFACE)
target_compile_definitions(far INTERFACE $<$<COMPILE_LANGUAGE:C,CXX>:BY_LANGUAGE> $<$<COMPILE_LANGUAGE:CXX>:NOT_FOR_C>)
target_include_directories(far INTERFACE "$<$<COMPILE_LANG_AND_ID:C,${CMAKE_C_COMPILER_ID}>:${PROJECT_BINARY_DIR}/language folder>")
add_library(near INTERFACE)
target_link_libraries(near INTERFACE far)
target_compile_options(near INTERFACE $<$<C_COMPILER_ID:${CMAKE_C_COMPILER_ID}>:-DBY_COMPILER> -ffast-math)

add_compile_options(-DBY_DIRECTORY)
add_definitions([[-DTEXT="a, 'b' > c"]])
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25 AND CMAKE_VERSION VERSION_LESS 4)
    add_definitions(-DWITHDRAWN -UWITHDRAWN)
endif()
add_library(parts OBJECT part.c)
hipar_add_kernels(parts kernels.c)
target_link_libraries(parts PRIVATE near)
target_compile_definitions(parts PRIVATE TAKEN_BACK)
target_compile_options(parts PRIVATE -UTAKEN_BACK "SHELL:-include '${PROJECT_BINARY_DIR}/forced folder/forced.h'"
                       -isystem "${PROJECT_BINARY_DIR}/option folder" -Wp,-DBY_PREPROCESSOR)
set_target_properties(parts PROPERTIES COMPILE_FLAGS "-D BY_OLD_FLAGS")
set_source_files_properties(part.c kernels.c PROPERTIES COMPILE_DEFINITIONS "PAIR=a,b;$<$<CONFIG:Debug>:BY_SOURCE>"
                            COMPILE_DEFINITIONS_DEBUG BY_OLD_PROPERTY COMPILE_DEFINITIONS_RELEASE NOT_FOR_C
                            COMPILE_OPTIONS -DBY_SOURCE_OPTION INCLUDE_DIRECTORIES "${PROJECT_BINARY_DIR}/source folder")
string(APPEND CMAKE_C_FLAGS " -D'BY_FLAGS=(3 > 2)'")
string(APPEND CMAKE_CXX_FLAGS " -DNOT_FOR_C")

add_executable(linked main.c)
target_link_libraries(linked PRIVATE parts)
add_library(archive STATIC $<TARGET_OBJECTS:parts>)
add_library(only_kernels STATIC EXCLUDE_FROM_ALL)
hipar_add_kernels(only_kernels kernels.c)
add_executable(listed main.c)
target_link_libraries(listed PRIVATE archive hipar::hipar)
