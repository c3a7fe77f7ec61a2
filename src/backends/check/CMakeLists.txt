file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(hipar-check MODULE ${sources})
hipar_strict(hipar-check)
# A backend's functions have the table's parameters, whether or not they need them. A sanitizer that tracks stacks
# cannot follow the fibers, which a report abandons.
target_compile_options(hipar-check PRIVATE -Wno-unused-parameter -fno-sanitize=address,thread)
target_compile_definitions(hipar-check PRIVATE _GNU_SOURCE "HPI_PROCESSOR=\"${CMAKE_SYSTEM_PROCESSOR}\"")
target_include_directories(hipar-check PRIVATE ../.. ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/device)
target_link_libraries(hipar-check PRIVATE Boost::context Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(hipar-check PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(hipar-check PROPERTIES PREFIX "" INSTALL_RPATH "" BUILD_WITH_INSTALL_RPATH ON)
hipar_private_file(hipar-check)

# hipar-cc links this into each check image. Its frames must be plain, whatever the build's own options are.
add_library(hipar-check-hooks STATIC image_hooks.cpp)
target_include_directories(hipar-check-hooks PRIVATE ${PROJECT_SOURCE_DIR}/device)
target_compile_options(hipar-check-hooks PRIVATE -O2 -g0 -fno-exceptions -fno-stack-protector -fno-sanitize=all -fno-lto)
set_target_properties(hipar-check-hooks PROPERTIES PREFIX "" OUTPUT_NAME check-hooks
                      ARCHIVE_OUTPUT_DIRECTORY "$<1:${HIPAR_PLUGIN_DIR}>")
install(TARGETS hipar-check-hooks ARCHIVE DESTINATION lib/hipar)
