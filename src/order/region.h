/* Sets of addresses: ranges, and boxes with gaps between their rows. */
#ifndef HIPAR_REGION_H
#define HIPAR_REGION_H

#include "devices/device.h"

#include <string.h>

static inline hpi_region hpi_region_of_bytes(const void *address, size_t bytes)
{
    const uintptr_t begin = bytes ? (uintptr_t)address : 0;
    return (hpi_region){.begin = begin, .end = begin + bytes};
}

/* Rows of `width` bytes, laid out along the other axes. Each pitch is a multiple of the one before. */
typedef struct hpi_layout {
    size_t width, count[HP_MAX_RANK - 1], pitch[HP_MAX_RANK - 1];
} hpi_layout;

static inline hpi_layout hpi_layout_of_bytes(size_t bytes)
{
    return (hpi_layout){bytes, {1, 1, 1, 1, 1}, {bytes, bytes, bytes, bytes, bytes}};
}

/* The bytes from the first to the last, gaps included. */
size_t hpi_layout_bytes(const hpi_layout *layout);

hpi_region hpi_region_of_layout(const void *address, const hpi_layout *layout);

static inline bool hpi_region_has_gaps(const hpi_region *region)
{
    return region->stripe_count;
}

bool hpi_stripes_meet(const hpi_region *a, const hpi_region *b);

/* Exact. */
static inline bool hpi_regions_overlap(const hpi_region *a, const hpi_region *b)
{
    return a->begin < b->end && b->begin < a->end && hpi_stripes_meet(a, b);
}

/* Moves `*address` on to the next that both regions hold, and gives how many they hold from there; zero at the end. */
size_t hpi_regions_next_run(const hpi_region *a, const hpi_region *b, uintptr_t *address);

/* Sets every bit of the bytes that lie `shift` after the addresses that both regions hold. */
void hpi_regions_poison(const hpi_region *a, const hpi_region *b, uintptr_t shift);

/* A region that holds both, with the gaps that they have in common. */
hpi_region hpi_regions_hull(const hpi_region *a, const hpi_region *b);

/* May say no where the answer is yes. */
static inline bool hpi_region_covers(const hpi_region *outer, const hpi_region *inner)
{
    if (outer->begin > inner->begin || outer->end < inner->end)
        return false;
    return !hpi_region_has_gaps(outer) ||
           (outer->begin == inner->begin && outer->stripe_count == inner->stripe_count &&
            memcmp(outer->stripes, inner->stripes, outer->stripe_count * sizeof *outer->stripes) == 0);
}

#endif
