include_guard(GLOBAL)

# Makes hipar::fortran, if the project has enabled Fortran. The module is built by the project's own compiler, since no
# other can read what one writes.
function(hipar_define_fortran source)
    if(NOT CMAKE_Fortran_COMPILER_LOADED OR TARGET hipar::fortran)
        return()
    endif()
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/hipar-fortran")
    add_library(hipar-fortran STATIC EXCLUDE_FROM_ALL "${source}")
    get_filename_component(parts "${source}" DIRECTORY)
    file(GLOB parts "${parts}/*.inc")
    set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${parts}")
    # Not an alias, which install(EXPORT) would take for a target of the project's own.
    add_library(hipar::fortran INTERFACE IMPORTED GLOBAL)
    set_target_properties(hipar::fortran PROPERTIES INTERFACE_LINK_LIBRARIES hipar-fortran)
    set_target_properties(hipar-fortran PROPERTIES Fortran_MODULE_DIRECTORY "${folder}" POSITION_INDEPENDENT_CODE ON)
    target_include_directories(hipar-fortran INTERFACE "${folder}")
    target_link_libraries(hipar-fortran PUBLIC hipar::hipar)
endfunction()

# The same for hipar::fortran_mpi, where there is hipar::mpi too.
function(hipar_define_fortran_mpi source)
    if(NOT TARGET hipar::fortran OR NOT TARGET hipar::mpi OR TARGET hipar::fortran_mpi)
        return()
    endif()
    add_library(hipar-fortran-mpi STATIC EXCLUDE_FROM_ALL "${source}")
    add_library(hipar::fortran_mpi INTERFACE IMPORTED GLOBAL)
    set_target_properties(hipar::fortran_mpi PROPERTIES INTERFACE_LINK_LIBRARIES hipar-fortran-mpi)
    get_target_property(folder hipar-fortran Fortran_MODULE_DIRECTORY)
    set_target_properties(hipar-fortran-mpi PROPERTIES Fortran_MODULE_DIRECTORY "${folder}" POSITION_INDEPENDENT_CODE ON)
    target_link_libraries(hipar-fortran-mpi PUBLIC hipar-fortran hipar::mpi)
endfunction()
