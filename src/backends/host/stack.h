/* A kernel's local and private memory are on the stack of the thread that runs it, which may be too small. */
#ifndef HIPAR_HOST_STACK_H
#define HIPAR_HOST_STACK_H

#include <stdbool.h>
#include <stddef.h>

/* Calls `run` with `bytes` of stack: the thread's own if it has that much left, else one that is mapped for the call.
 * False, without the call, if memory ran out. */
bool hpi_run_with_stack(size_t bytes, void (*run)(const void *context), const void *context);

#endif
