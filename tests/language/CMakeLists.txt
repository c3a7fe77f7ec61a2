hipar_add_test(language
    SOURCES support.c atomics.c collectives.c definition.c local.c maths.c matrices.c nests.c numbers.c phases.c print.c
            races.c ranges.c reach.c refusals.c results.c segments.c select.c shapes.c sorts.c tallies.c teams.c tiles.c
            quotients.c halves.c half_matrices.c quick.c own_elements.c
    KERNELS kernels/collectives.c kernels/everyday.c kernels/instances.c kernels/matrices.c kernels/nests.c kernels/numbers.c
            kernels/particles.c kernels/phases.c kernels/printing.c kernels/ranges.c kernels/reach.c
            kernels/results.c kernels/segments.c kernels/shapes.c kernels/tiles.c kernels/quotients.c
            kernels/halves.c kernels/half_matrices.c kernels/quick.c
    LIBRARIES ${CMAKE_DL_LIBS})

# -O only changes the host's code, so no other device runs these again.
hipar_add_test(language-O0 SOURCES support.c collectives.c local.c phases.c LIBRARIES ${CMAKE_DL_LIBS})
hipar_add_kernels(test-language-O0 kernels/collectives.c kernels/phases.c TARGETS host OPTIONS -O0 --no-lint)
target_compile_definitions(test-language-O0 PRIVATE HOST_ONLY)

# Only a CPU has vector loops with scalar ends.
target_sources(test-language PRIVATE cuts.c)
hipar_add_kernels(test-language kernels/cuts.c TARGETS host)
hipar_add_kernels(test-language kernels/unfused.c TARGETS host OPTIONS -ffp-contract=off)

# Who runs which cell, and when.
hipar_add_test(schedules SOURCES support.c private_arrays.c shares.c sweeps.c
               KERNELS kernels/private_arrays.c kernels/sweeps.c LIBRARIES ${CMAKE_DL_LIBS})
set(without_gpus ${HIPAR_TARGETS})
list(FILTER without_gpus EXCLUDE REGEX "amd|nvidia")
foreach(program test-schedules test-schedules-cuda-route)
    if(TARGET ${program})
        hipar_add_kernels(${program} kernels/shares.c TARGETS host)
        hipar_add_kernels(${program} kernels/sweeps.c TARGETS ${without_gpus} DEFINES HPI_CHECK_STAGING OPTIONS -O0)
    endif()
endforeach()
