# The GPU baselines: for each vendor a module, the twins and the corpus, and for NVIDIA a module over its libraries.

function(add_baseline_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_library(hipar-bench-${name} MODULE ${arg_SOURCES})
    hipar_strict(hipar-bench-${name})
    set_target_properties(hipar-bench-${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                          LIBRARY_OUTPUT_DIRECTORY "$<1:${folder}>")
    target_include_directories(hipar-bench-${name} PRIVATE "${PROJECT_SOURCE_DIR}/device")
    target_link_libraries(hipar-bench-${name} PRIVATE ${arg_LIBRARIES})
    add_dependencies(hipar-bench-${name} hipar-bench-bodies)
    add_dependencies(hipar-bench hipar-bench-${name})
endfunction()

# compile_for_gpu(<source> <output> <command>...)
function(compile_for_gpu source output)
    cmake_path(ABSOLUTE_PATH source)
    set(headers baseline.h chains.h)
    if(source STREQUAL corpus_plain)
        set(headers ../corpus/sides/plain.h ${corpus_files})
    endif()
    add_custom_command(OUTPUT "${output}" DEPENDS "${source}" ${headers} COMMENT "Building ${output}" VERBATIM
                       COMMAND "${CMAKE_COMMAND}" -E env ${ARGN} -O3 -std=c++17 "-I${PROJECT_SOURCE_DIR}/bench"
                               "-I${corpus_folder}" "${source}" -o "${output}")
endfunction()

file(MAKE_DIRECTORY "${folder}")

if(HIPAR_HAVE_OPENMP AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    add_baseline_module(standard SOURCES sort.cpp LIBRARIES OpenMP::OpenMP_C)
    target_compile_options(hipar-bench-standard PRIVATE -fopenmp)
endif()

if(HIPAR_HIPCC_TARGETS)
    set(hipcc HIP_PLATFORM=amd "${HIPAR_HIPCC}" --genco ${HIPAR_HIPCC_TARGETS})
    compile_for_gpu(twins.hip "${folder}/twins.amd" ${hipcc})
    compile_for_gpu(quick.hip "${folder}/quick.amd" ${hipcc} -ffast-math)
    compile_for_gpu("${corpus_plain}" "${folder}/corpus.amd" ${hipcc})
    add_baseline_module(amd SOURCES raw.c "${folder}/twins.amd" "${folder}/quick.amd" "${folder}/corpus.amd"
                        LIBRARIES hipar::amdhip)
endif()

if(HIPAR_HAVE_NVIDIA)
    set(nvcc "${HIPAR_NVCC}" ${HIPAR_NVCC_TARGETS})
    compile_for_gpu(twins.hip "${folder}/twins.nvidia" ${nvcc} -fatbin -x cu)
    compile_for_gpu(quick.hip "${folder}/quick.nvidia" ${nvcc} -fatbin -x cu --use_fast_math)
    compile_for_gpu("${corpus_plain}" "${folder}/corpus.nvidia" ${nvcc} -fatbin -x cu)
    add_baseline_module(nvidia SOURCES raw.c "${folder}/twins.nvidia" "${folder}/quick.nvidia" "${folder}/corpus.nvidia"
                        LIBRARIES CUDA::cudart_static CUDA::cuda_driver)
    if(HIPAR_ROUTE STREQUAL hip)
        target_include_directories(hipar-bench-nvidia SYSTEM PRIVATE "${HIPAR_HIP_INCLUDE_DIR}")
        target_compile_definitions(hipar-bench-nvidia PRIVATE __HIP_PLATFORM_NVIDIA__)
    endif()

    if(TARGET CUDA::cublas AND TARGET CUDA::curand AND TARGET CUDA::cusparse)
        compile_for_gpu(cub.cu "${CMAKE_CURRENT_BINARY_DIR}/cub.o" ${nvcc} -c -Xcompiler=-fPIC,-fvisibility=hidden)
        add_baseline_module(libraries SOURCES libraries.c "${CMAKE_CURRENT_BINARY_DIR}/cub.o"
                            LIBRARIES CUDA::cudart_static CUDA::cublas CUDA::curand CUDA::cusparse)
        set_target_properties(hipar-bench-libraries PROPERTIES LINKER_LANGUAGE CXX
                              BUILD_RPATH "${CUDAToolkit_TARGET_DIR}/lib64")
    endif()
endif()
