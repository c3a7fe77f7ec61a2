# Builds by_hand.hip as a module for each vendor, so that example-nbody itself needs no GPU library to start.
function(add_nbody_by_hand vendor)
    set(module "${PROJECT_BINARY_DIR}/lib/nbody-by-hand-${vendor}.so")
    set(source "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/by_hand.hip")
    add_custom_command(OUTPUT "${module}" DEPENDS "${source}" nbody/nbody.h VERBATIM
                       COMMENT "Building by_hand.hip for ${vendor}"
                       COMMAND "${CMAKE_COMMAND}" -E env ${ARGN} -O3 -std=c++17 -shared "-I${PROJECT_SOURCE_DIR}/include"
                               "-I${PROJECT_SOURCE_DIR}/device" "${source}" -o "${module}")
    target_sources(example-nbody PRIVATE "${module}")
endfunction()

if(HIPAR_HIPCC_TARGETS)
    add_nbody_by_hand(amd HIP_PLATFORM=amd "${HIPAR_HIPCC}" -fPIC ${HIPAR_HIPCC_TARGETS})
endif()
if(HIPAR_HAVE_NVIDIA)
    add_nbody_by_hand(nvidia "${HIPAR_NVCC}" -x cu -Xcompiler=-fPIC ${HIPAR_NVCC_TARGETS})
endif()

target_link_libraries(example-nbody PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(example-nbody PROPERTIES BUILD_RPATH "$ORIGIN/../lib")
