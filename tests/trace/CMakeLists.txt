hipar_add_program(interop-workload SOURCES workload.c KERNELS kernels.c LIBRARIES Threads::Threads)
hipar_add_program(interop-mappings SOURCES mappings.c)
# A mapping rests on its registers and spills, so AMD's code is optimised as a user's is.
hipar_add_kernels(interop-mappings kinds.c OPTIONS -O0 -Xamd=-O3)

add_library(test-profiler MODULE profiler.c)
hipar_strict(test-profiler)
set_target_properties(test-profiler PROPERTIES OUTPUT_NAME rocprofiler-sdk-roctx LIBRARY_OUTPUT_DIRECTORY
                      "$<1:${PROJECT_BINARY_DIR}/lib/test-profiler>")
if(HIPAR_HAVE_NVIDIA)
    target_compile_definitions(test-profiler PRIVATE HAVE_NVTX)
    target_include_directories(test-profiler SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()

hipar_add_test(tracing SOURCES tracing.c)
add_dependencies(test-tracing interop-workload interop-mappings test-profiler)
hipar_add_gpu_run(tracing.amd test-tracing amd)
hipar_add_gpu_run(tracing.nvidia test-tracing nvidia)
