# These run build tools, which a sanitised library would only get in the way of.
if(NOT HIPAR_SANITIZE)
    hipar_add_test(install SOURCES fixtures.c configuring.c routes.c projects.c fortran.c interface.c names.c snippets.c)
    target_compile_definitions(test-install PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" CMAKE="${CMAKE_COMMAND}"
                               CPACK="${CMAKE_CPACK_COMMAND}" NVCC="${HIPAR_NVCC}"
                               SHARED_LIBRARY=$<BOOL:${BUILD_SHARED_LIBS}>)
    add_dependencies(test-install hipar-cc hipar-info)
endif()
