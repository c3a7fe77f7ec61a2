/* The memory that a build owns. Nothing is freed before the build is, so no path can leak. */
#include "commands.h"

#include <stdlib.h>

struct hpi_allocation {
    struct hpi_allocation *next;
    max_align_t bytes[];
};

void *hpi_build_allocate(hpi_build *build, size_t bytes)
{
    struct hpi_allocation *allocation = calloc(1, sizeof *allocation + bytes);
    if (!allocation) {
        build->out_of_memory = true;
        return NULL;
    }
    allocation->next = build->allocations;
    build->allocations = allocation;
    return allocation->bytes;
}

void hpi_build_free_memory(hpi_build *build)
{
    while (build->allocations) {
        struct hpi_allocation *next = build->allocations->next;
        free(build->allocations);
        build->allocations = next;
    }
}
