file(GLOB common_sources CONFIGURE_DEPENDS *.c)
list(FILTER common_sources EXCLUDE REGEX "/(amd|nvidia)[a-z_]*\\.c$")

function(hipar_add_gpu_plugin target vendor)
    file(GLOB vendor_sources CONFIGURE_DEPENDS ${vendor}*.c)
    add_library(${target} MODULE ${common_sources} ${vendor_sources})
    hipar_strict(${target})
    # A backend's functions have the table's parameters, whether or not they need them.
    target_compile_options(${target} PRIVATE -Wno-unused-parameter -fno-plt)
    target_include_directories(${target} PRIVATE ../.. ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
    set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME hipar-${vendor} INSTALL_RPATH ""
                          BUILD_WITH_INSTALL_RPATH ON)
endfunction()

function(hipar_add_nvidia_plugin target route)
    hipar_add_gpu_plugin(${target} nvidia)
    target_compile_definitions(${target} PRIVATE HPI_NVIDIA)
    if(route STREQUAL hip)
        target_compile_definitions(${target} PRIVATE HPI_NVIDIA_HIP_HEADERS)
        target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/device ${HIPAR_HIP_INCLUDE_DIR})
    endif()
    # With the runtime inside, the plugin needs only the driver. That is linked from a stub, which no path may name.
    target_link_libraries(${target} PRIVATE CUDA::cudart_static CUDA::cuda_driver)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH OFF)
endfunction()

if(HIPAR_HAVE_AMD)
    hipar_add_gpu_plugin(hipar-amd amd)
    target_link_libraries(hipar-amd PRIVATE hipar::amdhip)
    hipar_private_file(hipar-amd)
endif()

if(HIPAR_HAVE_NVIDIA)
    hipar_add_nvidia_plugin(hipar-nvidia ${HIPAR_ROUTE})
    hipar_private_file(hipar-nvidia)
endif()

# For tests, which select it with HIPAR_PLUGIN_PATH. It is not installed.
if(HIPAR_HAVE_NVIDIA AND HIPAR_TEST_BOTH_ROUTES AND HIPAR_ROUTE STREQUAL hip)
    hipar_add_nvidia_plugin(hipar-nvidia-cuda-route cuda)
    set_target_properties(hipar-nvidia-cuda-route PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                          "$<1:${HIPAR_PLUGIN_DIR}/cuda-route>")
    add_dependencies(hipar-private-files hipar-nvidia-cuda-route)
endif()
