include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

# hipar_add_kernels(<target> <source>... [TARGETS <host|check|amd|nvidia>...] [DEFINES <name[=value]>...]
#                   [INCLUDE_DIRECTORIES <folder>...] [OPTIONS <hipar-cc option>...])
#
# Compiles each source with hipar-cc, adds the objects to <target>, and links it to hipar::hipar. Kernels see the
# target's include directories and definitions. The list HIPAR_CC_FLAGS comes before OPTIONS in every command.
# Call it in the directory that made <target>. A source may be added more than once, with other DEFINES.
function(hipar_add_kernels target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;TARGETS;DEFINES;INCLUDE_DIRECTORIES;OPTIONS")
    set(sources ${arg_UNPARSED_ARGUMENTS} ${arg_SOURCES})
    if(NOT sources)
        message(FATAL_ERROR "hipar_add_kernels(${target}): no source file was given")
    endif()

    set(includes "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^$>")
    set(defines "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,EXCLUDE,^$>")
    set(flags "$<$<CONFIG:Debug,RelWithDebInfo>:-g>" "$<$<CONFIG:Debug>:-O0>" ${HIPAR_CC_FLAGS}
              "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:hipar::hipar-cc,HIPAR_LINT>>>:--no-lint>"
              "$<$<BOOL:${includes}>:-I$<JOIN:${includes},$<SEMICOLON>-I>>"
              "$<$<BOOL:${defines}>:-D$<JOIN:${defines},$<SEMICOLON>-D>>")
    foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
        cmake_path(ABSOLUTE_PATH folder)
        list(APPEND flags "-I${folder}")
    endforeach()
    list(TRANSFORM arg_DEFINES PREPEND -D)
    if(arg_TARGETS)
        list(JOIN arg_TARGETS , targets)
        list(APPEND flags "--targets=${targets}")
    endif()

    # In hipar's own build tree, the tools that hipar-cc runs are built first.
    set(tools "$<TARGET_FILE:hipar::hipar-cc>" "$<TARGET_NAME_IF_EXISTS:hipar-lint>"
              "$<TARGET_NAME_IF_EXISTS:hipar-headers>")
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels/$<CONFIG>")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source FILENAME name)
        string(MAKE_C_IDENTIFIER "${name}" stem)
        string(MD5 variant "${source};${arg_DEFINES};${arg_OPTIONS}")
        string(SUBSTRING "${variant}" 0 6 variant)
        set(object "${folder}/${stem}-${variant}.o")
        add_custom_command(
            OUTPUT "${object}"
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
            COMMAND hipar::hipar-cc ${flags} ${arg_DEFINES} ${arg_OPTIONS} -MMD -MF "${object}.d" -c "${source}"
                    -o "${object}"
            DEPENDS "${source}" ${tools}
            DEPFILE "${object}.d"
            COMMENT "Building kernels ${name} for ${target}"
            COMMAND_EXPAND_LISTS VERBATIM)
        target_sources(${target} PRIVATE "${object}")
    endforeach()

    if(target STREQUAL "hipar")
        return()
    endif()
    if(TARGET hipar-private-files)
        add_dependencies(${target} hipar-private-files)
    endif()
    # Properties rather than target_link_libraries(), which would fix the signature that the caller may use.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES hipar::hipar)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES hipar::hipar)
endfunction()

cmake_policy(POP)
