include_guard(GLOBAL)

# Makes hipar::fortran, if the project has enabled Fortran. The module is built by the project's own compiler, since no
# other can read what one writes.
function(hipar_define_fortran source)
    if(NOT CMAKE_Fortran_COMPILER_LOADED OR TARGET hipar::fortran)
        return()
    endif()
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/hipar-fortran")
    add_library(hipar-fortran STATIC EXCLUDE_FROM_ALL "${source}")
    # Not an alias, which install(EXPORT) would take for a target of the project's own.
    add_library(hipar::fortran INTERFACE IMPORTED GLOBAL)
    set_target_properties(hipar::fortran PROPERTIES INTERFACE_LINK_LIBRARIES hipar-fortran)
    set_target_properties(hipar-fortran PROPERTIES Fortran_MODULE_DIRECTORY "${folder}" POSITION_INDEPENDENT_CODE ON)
    target_include_directories(hipar-fortran INTERFACE "${folder}")
    target_link_libraries(hipar-fortran PUBLIC hipar::hipar)
endfunction()
