file(GLOB core_sources CONFIGURE_DEPENDS core/*.c)
add_library(hipar ${core_sources} host/host.c host/stack.c)
hipar_strict(hipar)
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
set_source_files_properties(host/host.c PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)
if(HIPAR_HAVE_OPENMP)
    target_link_libraries(hipar PRIVATE OpenMP::OpenMP_C)
endif()
target_compile_definitions(hipar PRIVATE "HPI_BUILT_FOR_AMD=$<BOOL:${HIPAR_HAVE_AMD}>"
                           "HPI_BUILT_FOR_NVIDIA=$<BOOL:${HIPAR_HAVE_NVIDIA}>")
if(NOT BUILD_SHARED_LIBS)
    target_compile_definitions(hipar PRIVATE "HPI_INSTALLED_PLUGINS=\"${CMAKE_INSTALL_PREFIX}/lib/hipar\"")
endif()

hipar_add_folders(hip trace jit)
