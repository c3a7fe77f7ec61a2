# The build tree is laid out like an installed one, and both can be moved: programs find the library, the library its
# plugins, and hipar-cc the headers and the lint, each relative to itself. So the layout is fixed, lib64 systems too.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
set(CMAKE_INSTALL_LIBDIR lib)
set(CMAKE_INSTALL_BINDIR bin)
set(CMAKE_INSTALL_INCLUDEDIR include)
set(HIPAR_PLUGIN_DIR "${PROJECT_BINARY_DIR}/lib/hipar")
# Even with nothing in it: the library finds the headers by a path through it.
file(MAKE_DIRECTORY "${HIPAR_PLUGIN_DIR}")
install(DIRECTORY DESTINATION lib/hipar)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# The runtime's headers and the kernel language share one installed folder.
set(staged_headers)
foreach(root include device)
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/${root}"
         "${PROJECT_SOURCE_DIR}/${root}/hipar/*")
    foreach(header IN LISTS headers)
        set(from "${PROJECT_SOURCE_DIR}/${root}/${header}")
        set(to "${PROJECT_BINARY_DIR}/include/${header}")
        add_custom_command(OUTPUT "${to}" COMMAND "${CMAKE_COMMAND}" -E copy "${from}" "${to}" DEPENDS "${from}"
                           COMMENT "Staging ${header}" VERBATIM)
        list(APPEND staged_headers "${to}")
    endforeach()
endforeach()
add_custom_target(hipar-headers ALL DEPENDS ${staged_headers})
