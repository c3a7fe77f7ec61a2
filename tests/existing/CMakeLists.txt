# The files after WITH stand for a program's own, so they know nothing of hipar.
if(HIPAR_HAVE_LINT)
    hipar_add_test(existing KERNELS kernels.c graph_kernels.c WITH program/dialect.c program/eos.c program/tables.c program/graph.c
                   SOURCES functions.c pointers.c graphs.c graph_model.c)
endif()
