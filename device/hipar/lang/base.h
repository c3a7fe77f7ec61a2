/* What stands before a function, a table or a loop, in kernels and in host code alike. */
#ifndef HIPAR_LANG_BASE_H
#define HIPAR_LANG_BASE_H

#include <hipar/detail/dialect.h>

/** Starts a function that both kernels and host code call. It takes no group. Put it in a header. */
#define HP_SHARED_FUNCTION HPI_INLINED_OR_CALLED(SHARED, SHARED_CALL)

/** Starts a constant table at file scope, for kernels: HP_TABLE float weights[] = {...}; */
#define HP_TABLE HPI_TABLE

/** C's restrict, for the pointers of an HP_FUNCTION. A kernel's own pointers have it already. */
#define HP_RESTRICT HPI_RESTRICT

/** Asks for the loop that follows to be unrolled. */
#define HP_UNROLL HPI_UNROLL

/** `name` followed by HP_SUFFIX. Include a file several times, each with its own HP_SUFFIX and sizes or types. */
#define HP_INSTANCE(name) HPI_JOIN(name, HP_SUFFIX)

#endif
