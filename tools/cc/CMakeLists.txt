add_executable(hipar-cc c_options.c main.c meanings.c options.c output.c)
add_executable(hipar::hipar-cc ALIAS hipar-cc)
hipar_strict(hipar-cc)
target_compile_definitions(hipar-cc PRIVATE _GNU_SOURCE HIPAR_VERSION="${PROJECT_VERSION}")
target_link_libraries(hipar-cc PRIVATE hipar-compile)
add_dependencies(hipar-cc hipar-headers)

# hipar_add_kernels() reads this, so that a missing lint is announced once, when configuring.
if(HIPAR_HAVE_LINT)
    set_target_properties(hipar-cc PROPERTIES HIPAR_LINT ON EXPORT_PROPERTIES HIPAR_LINT)
endif()
