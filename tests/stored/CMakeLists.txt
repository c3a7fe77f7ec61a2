# scripts/check-abi --refresh-all runs this to make the module and tuning files.
hipar_add_program(stored-writer SOURCES writer.c)
hipar_add_kernels(stored-writer kernels.c TARGETS host check)
set_target_properties(stored-writer PROPERTIES EXCLUDE_FROM_ALL ON)

set(files "${CMAKE_CURRENT_SOURCE_DIR}/files/${CMAKE_SYSTEM_PROCESSOR}")
if(EXISTS "${files}/kernels-1.o")
    hipar_add_test(stored SOURCES stored.c "${files}/kernels-1.o")
    hipar_add_gpu_run(stored.amd test-stored amd)
    hipar_add_gpu_run(stored.nvidia test-stored nvidia)
    foreach(file host-1.module check-1.module choices-1.txt host-2.module host-2-linted.module check-2.module
                 host-3.module check-3.module)
        configure_file("${files}/${file}" "${PROJECT_BINARY_DIR}/lib/test-stored/${file}" COPYONLY)
    endforeach()
else()
    message(STATUS "hipar: no kernel object is stored for ${CMAKE_SYSTEM_PROCESSOR}, so test-stored is left out")
endif()
