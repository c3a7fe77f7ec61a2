# The tests of the runtime's layers, each in the folder that has its layer's name, share one program and these fixtures.
set(layers base devices order queue memory segments launch algorithms replay)
list(TRANSFORM layers REPLACE .+ "../\\0/*.c")
file(GLOB sources CONFIGURE_DEPENDS ${layers})
list(FILTER sources EXCLUDE REGEX "/allocations\\.c$")
include_directories(.)
hipar_add_test(runtime KERNELS kernels.c SOURCES support.c ${sources})
add_dependencies(test-runtime hipar-info)

# With a copy of the library inside it, so that the linker can divert the library's allocations.
hipar_add_test(allocations SOURCES ../launch/allocations.c $<TARGET_OBJECTS:hipar> $<TARGET_OBJECTS:hipar-compile>
               LIBRARIES $<TARGET_PROPERTY:hipar,LINK_LIBRARIES>)
set(cpu_targets ${HIPAR_TARGETS})
list(REMOVE_ITEM cpu_targets amd nvidia)
hipar_add_kernels(test-allocations kernels.c TARGETS ${cpu_targets} OPTIONS --no-lint -O0)
if(HIPAR_HAVE_LINT)
    target_sources(test-allocations PRIVATE ../existing/graph_model.c ../existing/program/graph.c)
    hipar_add_kernels(test-allocations ../existing/graph_kernels.c WITH ../existing/program/graph.c TARGETS ${cpu_targets}
                      OPTIONS -O0)
endif()
get_target_property(library_kernels hipar SOURCES)
list(FILTER library_kernels INCLUDE REGEX "\\.o$")
target_sources(test-allocations PRIVATE ${library_kernels})
foreach(function malloc calloc realloc aligned_alloc posix_memalign free)
    target_link_options(test-allocations PRIVATE LINKER:--wrap=${function})
endforeach()

# native.hip, built as a user would: by the vendor's compiler, and with a GPU runtime of its own.
function(hipar_add_native_test vendor library)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/native-${vendor}.o)
    add_custom_command(OUTPUT ${object} DEPENDS ../loader/native.hip hipar-headers DEPFILE ${object}.d VERBATIM
                       COMMAND ${ARGN} -std=c++17 -I${PROJECT_BINARY_DIR}/include -I${PROJECT_SOURCE_DIR}/tests/shim
                               -MD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/../loader/native.hip -o ${object})
    hipar_add_program(test-native-${vendor} SOURCES ${object} LIBRARIES hipar-test-shim ${library})
    set_target_properties(test-native-${vendor} PROPERTIES LINKER_LANGUAGE CXX)
    hipar_add_gpu_run(native.${vendor} test-native-${vendor} ${vendor})
endfunction()

if(HIPAR_HAVE_NVIDIA)
    hipar_add_native_test(nvidia CUDA::cudart_static ${HIPAR_NVCC} -ccbin ${HIPAR_CUDA_HOST_CXX} -arch=compute_80 -x cu)
endif()
if(HIPAR_HIPCC_TARGETS)
    list(GET amd_for_tests 0 processor)
    if(NOT processor IN_LIST amd_by_hipcc)
        list(GET amd_by_hipcc 0 processor)
    endif()
    hipar_add_native_test(amd hipar::amdhip ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd ${HIPAR_HIPCC}
                          --offload-arch=${processor} -O2 -fPIC -x hip)
endif()
