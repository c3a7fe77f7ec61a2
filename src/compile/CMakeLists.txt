string(COMPARE EQUAL "${HIPAR_ROUTE}" hip HIPAR_ROUTE_IS_HIP)
configure_file(toolchain.h.in toolchain.h @ONLY ESCAPE_QUOTES)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(hipar-compile OBJECT ${sources})
hipar_strict(hipar-compile)
target_compile_definitions(hipar-compile PRIVATE _GNU_SOURCE)
target_include_directories(hipar-compile PUBLIC . ${PROJECT_SOURCE_DIR}/include
                           PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/device)
target_link_libraries(hipar-compile PUBLIC ${CMAKE_DL_LIBS})
