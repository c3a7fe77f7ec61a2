set(cases algorithms arguments collectives commas correct cuts dialects folds group_scope keeps levels openmp pragmas
    private_arrays reach structure variables)
hipar_add_test(lint SOURCES cases.c facts.c truth.c typos.c usage.c)

foreach(case IN LISTS cases)
    configure_file(cases/${case}.c "${PROJECT_BINARY_DIR}/lib/test-lint/${case}.c" COPYONLY)
    # The corrected kernels must be real ones, which compile.
    hipar_add_kernels(test-lint cases/${case}.c TARGETS host OPTIONS -O0 -w --no-lint)
endforeach()
