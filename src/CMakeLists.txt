# The layers, from the bottom up. scripts/check-layers holds which may call which.
set(layers base backends/host devices order queue memory loader segments launch algorithms replay trace jit tune batch)
list(TRANSFORM layers APPEND /*.c)
file(GLOB sources CONFIGURE_DEPENDS ${layers})
add_library(hipar ${sources} hooks.c $<TARGET_OBJECTS:hipar-compile>)
add_dependencies(hipar hipar-headers)
hipar_strict(hipar)
# With their source, for a card that the build left out.
file(GLOB kernels CONFIGURE_DEPENDS algorithms/kernels/*.c)
if(HIPAR_KERNELS_FROM)
    file(GLOB objects "${HIPAR_KERNELS_FROM}/src/hipar.kernels/*/*.o")
    target_sources(hipar PRIVATE ${objects})
else()
    hipar_add_kernels(hipar ${kernels} OPTIONS --embed-source)
endif()
# For launches. gcc would clear their small structs with a string instruction that is slow to start.
target_compile_options(hipar PRIVATE -fno-plt)
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(hipar PRIVATE -mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign)
endif()
target_include_directories(hipar PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                           "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/device>"
                           "$<INSTALL_INTERFACE:include>" PRIVATE .)
target_link_libraries(hipar PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# A backend's functions have the table's parameters, whether or not they need them.
set_source_files_properties(backends/host/host.c PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)
if(HIPAR_HAVE_OPENMP)
    target_link_libraries(hipar PRIVATE OpenMP::OpenMP_C)
endif()
target_compile_definitions(hipar PRIVATE "HPI_BUILT_FOR_AMD=$<BOOL:${HIPAR_HAVE_AMD}>"
                           "HPI_BUILT_FOR_NVIDIA=$<BOOL:${HIPAR_HAVE_NVIDIA}>")
if(NOT BUILD_SHARED_LIBS)
    target_compile_definitions(hipar PRIVATE "HPI_INSTALLED_PLUGINS=\"${CMAKE_INSTALL_PREFIX}/lib/hipar\"")
endif()

hipar_add_folders(backends/hip)
