if(NOT HIPAR_HAVE_LINT)
    return()
endif()

add_executable(hipar-lint calls.c dialects.c expressions.c forms.c kernels.c main.c order.c report.c rules.c
               statements.c support.c tree.c values.c)
hipar_strict(hipar-lint)
target_link_libraries(hipar-lint PRIVATE hipar::libclang)
add_dependencies(hipar-lint hipar-headers)
hipar_private_file(hipar-lint)
