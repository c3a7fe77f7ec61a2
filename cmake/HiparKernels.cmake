include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

# The language whose options kernels get: C, or in a project without it the target's own.
function(hpi_kernel_language target out)
    get_target_property(sources ${target} SOURCES)
    set(languages C Fortran CXX CUDA HIP)
    if("${sources};" MATCHES "\\.(cpp|cxx|cc|c\\+\\+|C);" OR NOT "${sources};" MATCHES "\\.[fF](or|OR|[0-9][0-9])?;")
        list(INSERT languages 1 CXX)
    endif()
    foreach(language IN LISTS languages)
        if(CMAKE_${language}_COMPILER_LOADED)
            set(${out} ${language} PARENT_SCOPE)
            return()
        endif()
    endforeach()
    message(FATAL_ERROR "hipar_add_kernels(${target}): enable C, C++ or Fortran in the project")
endfunction()

# What add_definitions() was given besides plain definitions. CMake 4 does not tell, and 3.22 warns when asked.
function(hpi_directory_flags out)
    set(flags)
    if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25 AND CMAKE_VERSION VERSION_LESS 4)
        set(CMAKE_WARN_DEPRECATED OFF)
        cmake_policy(PUSH)
        cmake_policy(SET CMP0059 OLD)
        get_directory_property(flags DEFINITIONS)
        cmake_policy(POP)
    endif()
    get_directory_property(definitions COMPILE_DEFINITIONS)
    foreach(definition IN LISTS definitions)
        string(REPLACE " -D${definition} " " " flags "${flags} ")
    endforeach()
    set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# Writes the options that <source> would have as a C file of <target>, in CMake's order, for hipar-cc --c-options.
# Expressions that ask for the language have none in a custom command, but they do in file(GENERATE).
function(hpi_write_c_options target source file)
    hpi_kernel_language(${target} language)
    string(MD5 key "${file}")
    foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES COMPILE_FLAGS COMPILE_OPTIONS)
        # By way of the target, since a comma in the value would end an expression's argument.
        get_property(value SOURCE "${source}" PROPERTY ${property})
        foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
            string(TOUPPER "${property}_${configuration}" name)
            get_property(more SOURCE "${source}" PROPERTY ${name})
            if(name MATCHES "^COMPILE_DEFINITIONS" AND more)
                list(APPEND value "$<$<CONFIG:${configuration}>:${more}>")
            endif()
        endforeach()
        set_property(TARGET ${target} PROPERTY HPI_${key}_${property} "${value}")
        set(own_${property} "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},HPI_${key}_${property}>>")
        set(all_${property} "$<TARGET_PROPERTY:${target},${property}>")
    endforeach()
    set(definitions "$<FILTER:${all_COMPILE_DEFINITIONS};${own_COMPILE_DEFINITIONS},EXCLUDE,^$>")
    set(folders "$<FILTER:${own_INCLUDE_DIRECTORIES};${all_INCLUDE_DIRECTORIES},EXCLUDE,^$>")

    set(text "${CMAKE_CURRENT_BINARY_DIR}\n")
    if(CMAKE_GENERATOR MATCHES Ninja)
        set(text "${CMAKE_BINARY_DIR}\n")
    endif()
    string(APPEND text "SHELL:${CMAKE_${language}_COMPILER_ARG1}\n")
    if(CMAKE_CONFIGURATION_TYPES)
        string(APPEND text "-DCMAKE_INTDIR=\"$<CONFIG>\"\n")
    endif()
    get_target_property(type ${target} TYPE)
    get_target_property(exports ${target} ENABLE_EXPORTS)
    if(type MATCHES "SHARED|MODULE" OR (type STREQUAL "EXECUTABLE" AND exports))
        get_target_property(symbol ${target} DEFINE_SYMBOL)
        if(symbol STREQUAL "symbol-NOTFOUND")
            string(MAKE_C_IDENTIFIER "${target}_EXPORTS" symbol)
        endif()
        if(symbol)
            string(APPEND text "-D${symbol}\n")
        endif()
    endif()
    string(APPEND text "$<$<NOT:$<STREQUAL:${definitions},>>:-D$<JOIN:$<REMOVE_DUPLICATES:${definitions}>,\n-D>>\n")
    if(CMAKE_INCLUDE_CURRENT_DIR)
        string(APPEND text "-I${CMAKE_CURRENT_BINARY_DIR}\n-I${CMAKE_CURRENT_SOURCE_DIR}\n")
    endif()
    string(APPEND text "$<$<NOT:$<STREQUAL:${folders},>>:-I$<JOIN:$<REMOVE_DUPLICATES:${folders}>,\n-I>>\n")
    foreach(folder IN LISTS CMAKE_${language}_STANDARD_INCLUDE_DIRECTORIES)
        string(APPEND text "-isystem${folder}\n")
    endforeach()

    # These variables are plain text, and no expressions.
    hpi_directory_flags(directory_flags)
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES ITEMS "${CMAKE_BUILD_TYPE}")
        string(TOUPPER "${configuration}" configuration)
        set_property(TARGET ${target} PROPERTY HPI_FLAGS_${configuration}
                     "${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_${configuration}} ${directory_flags}")
    endforeach()
    string(APPEND text "SHELL:$<TARGET_PROPERTY:${target},HPI_FLAGS_$<UPPER_CASE:$<CONFIG>>>\n"
           "SHELL:${all_COMPILE_FLAGS}\n$<JOIN:$<REMOVE_DUPLICATES:${all_COMPILE_OPTIONS}>,\n>\n"
           "SHELL:${own_COMPILE_FLAGS}\n$<JOIN:${own_COMPILE_OPTIONS},\n>\n")
    file(GENERATE OUTPUT "${file}" CONTENT "${text}" CONDITION "$<COMPILE_LANGUAGE:${language}>" TARGET ${target})
endfunction()

# An OBJECT library holds only what CMake compiles. So there an object gets a second extension, and is a source in a
# language whose compiler copies it to a name without that.
function(hpi_copy_into_library object)
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES ITEMS "${CMAKE_BUILD_TYPE}")
        string(REPLACE "$<CONFIG>" "${configuration}" path "${object}")
        cmake_path(NORMAL_PATH path)
        set_source_files_properties("${path}" PROPERTIES LANGUAGE HPI GENERATED ON)
    endforeach()
endfunction()

# CMake finds no language in an archive that holds only kernels.
function(hpi_name_archive_language target)
    get_target_property(others ${target} SOURCES)
    list(FILTER others EXCLUDE REGEX "\\.[oh]$")
    get_target_property(language ${target} LINKER_LANGUAGE)
    if(NOT others AND NOT language)
        hpi_kernel_language(${target} language)
        set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE ${language})
    endif()
endfunction()

# hipar_add_kernels(<target> <source>... [TARGETS <host|check|amd|nvidia>...] [DEFINES <name[=value]>...]
#                   [WITH <file>...] [EMBED_SOURCE] [INCLUDE_DIRECTORIES <folder>...] [OPTIONS <hipar-cc option>...])
#
# Compiles each source with hipar-cc, adds the objects to <target>, and links it to hipar::hipar. Kernels see the
# macros and headers that the target's C files do. The list HIPAR_CC_FLAGS comes before OPTIONS in every command.
# They may call the functions of the files after WITH, which the target still compiles for itself.
# Call it in the directory that made <target>. A source may be added more than once, with other DEFINES.
function(hipar_add_kernels target)
    cmake_parse_arguments(PARSE_ARGV 1 arg EMBED_SOURCE "" "SOURCES;TARGETS;DEFINES;WITH;INCLUDE_DIRECTORIES;OPTIONS")
    set(sources ${arg_UNPARSED_ARGUMENTS} ${arg_SOURCES})
    if(NOT sources)
        message(FATAL_ERROR "hipar_add_kernels(${target}): no source file was given")
    endif()

    set(flags "$<$<CONFIG:Debug,RelWithDebInfo>:-g>" "$<$<CONFIG:Debug>:-O0>" ${HIPAR_CC_FLAGS}
              "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:hipar::hipar-cc,HIPAR_LINT>>>:--no-lint>")
    set(own_flags)
    foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
        cmake_path(ABSOLUTE_PATH folder)
        list(APPEND own_flags "-I${folder}")
    endforeach()
    if(arg_EMBED_SOURCE)
        list(APPEND arg_OPTIONS --embed-source)
    endif()
    set(with)
    foreach(file IN LISTS arg_WITH)
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        list(APPEND with "${file}")
        list(APPEND own_flags "--with=${file}")
    endforeach()
    list(TRANSFORM arg_DEFINES PREPEND -D)
    if(arg_TARGETS)
        list(JOIN arg_TARGETS , targets)
        list(APPEND own_flags "--targets=${targets}")
    endif()

    # In hipar's own build tree, the tools that hipar-cc runs are built first.
    set(tools "$<TARGET_FILE:hipar::hipar-cc>" "$<TARGET_NAME_IF_EXISTS:hipar-lint>"
              "$<TARGET_NAME_IF_EXISTS:hipar-headers>" "$<TARGET_NAME_IF_EXISTS:hipar-check-hooks>")
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels/$<CONFIG>")
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "OBJECT_LIBRARY")
        list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/language")
        enable_language(HPI)
    elseif(type STREQUAL "STATIC_LIBRARY")
        cmake_language(EVAL CODE "cmake_language(DEFER CALL hpi_name_archive_language ${target})")
    endif()
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source FILENAME name)
        string(MAKE_C_IDENTIFIER "${name}" stem)
        string(MD5 variant "${source};${arg_DEFINES};${arg_OPTIONS}${with}")
        string(SUBSTRING "${variant}" 0 6 variant)
        set(object "${folder}/${stem}-${variant}.o")
        # These wait for the directory's end, when its variables and the source's properties are final.
        if(type STREQUAL "OBJECT_LIBRARY")
            string(APPEND object .hipar)
            cmake_language(EVAL CODE "cmake_language(DEFER CALL hpi_copy_into_library [==[${object}]==])")
        endif()
        cmake_language(EVAL CODE
                       "cmake_language(DEFER CALL hpi_write_c_options ${target} [==[${source}]==] [==[${object}.options]==])")
        add_custom_command(
            OUTPUT "${object}"
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
            COMMAND hipar::hipar-cc ${flags} "--c-options=${object}.options" ${own_flags} ${arg_DEFINES} ${arg_OPTIONS}
                    -MMD -MF "${object}.d" -c "${source}" -o "${object}"
            DEPENDS "${source}" ${with} "${object}.options" ${tools}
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
