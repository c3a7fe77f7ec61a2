if(HIPAR_HAVE_LINT)
    hipar_add_test(batch KERNELS kernels.c KERNEL_OPTIONS --embed-source -ffp-contract=off
                   SOURCES batches.c counted.c fusion.c chains.c NEEDS_FACTS)
endif()
