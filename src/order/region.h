/* Sets of addresses: ranges, and boxes with gaps between their rows. */
#ifndef HIPAR_REGION_H
#define HIPAR_REGION_H

#include "devices/device.h"

static inline hpi_region hpi_region_of_bytes(const void *address, size_t bytes)
{
    const uintptr_t begin = bytes ? (uintptr_t)address : 0;
    return (hpi_region){.begin = begin, .end = begin + bytes};
}

hpi_region hpi_region_of_box(const void *address, size_t width, size_t rows, size_t slices, hp_pitch pitch);

static inline bool hpi_region_has_gaps(const hpi_region *region)
{
    return region->rows.period || region->slices.period;
}

bool hpi_stripes_meet(const hpi_region *a, const hpi_region *b);

/* Exact. */
static inline bool hpi_regions_overlap(const hpi_region *a, const hpi_region *b)
{
    return a->begin < b->end && b->begin < a->end && hpi_stripes_meet(a, b);
}

/* May say no where the answer is yes. */
static inline bool hpi_region_covers(const hpi_region *outer, const hpi_region *inner)
{
    if (outer->begin > inner->begin || outer->end < inner->end)
        return false;
    return !hpi_region_has_gaps(outer) ||
           (outer->begin == inner->begin && outer->rows.period == inner->rows.period &&
            outer->rows.length == inner->rows.length && outer->slices.period == inner->slices.period &&
            outer->slices.length == inner->slices.length);
}

#endif
