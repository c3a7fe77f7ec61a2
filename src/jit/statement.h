/* Turns a statement and its named arguments into the source of a kernel. */
#ifndef HIPAR_JIT_STATEMENT_H
#define HIPAR_JIT_STATEMENT_H

#include "compile/compile.h"
#include "devices/device.h"

#define HPI_STATEMENT_KERNEL "hp_elementwise"

enum { HPI_MAX_NAMED = 30 };

/* `dimensions` is 1 to 3, and `count` at most HPI_MAX_NAMED. `*out` is in the memory of `arena`. */
hp_status hpi_statement_source(hpi_build *arena, int dimensions, const char *statement, const hp_named_arg *args,
                               size_t count, const char **out);

#endif
