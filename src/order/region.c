#include "region.h"

hpi_region hpi_region_of_box(const void *address, size_t width, size_t rows, size_t slices, hp_pitch pitch)
{
    if (!width || !rows || !slices)
        return hpi_region_of_bytes(NULL, 0);
    const size_t slice_length = (rows - 1) * pitch.row_bytes + width;
    hpi_region region = hpi_region_of_bytes(address, (slices - 1) * pitch.slice_bytes + slice_length);
    if (width < pitch.row_bytes && (rows > 1 || slices > 1))
        region.rows = (hpi_stripe){pitch.row_bytes, width};
    if (slices > 1 && rows * pitch.row_bytes < pitch.slice_bytes)
        region.slices = (hpi_stripe){pitch.slice_bytes, slice_length};
    return region;
}

/* Whether stripes of one period, the second `distance` bytes after the first, miss each other everywhere. */
static bool interleaved(hpi_stripe first, hpi_stripe second, size_t distance)
{
    if (!first.period || first.period != second.period)
        return false;
    const size_t shift = distance % first.period;
    return shift >= first.length && shift + second.length <= first.period;
}

static size_t next_in_stripe(hpi_stripe stripe, size_t offset)
{
    const size_t within = stripe.period ? offset % stripe.period : 0;
    return stripe.period && within >= stripe.length ? offset - within + stripe.period : offset;
}

/* The region's first address at or after `address`. A slice is whole rows, so it starts with one. */
static uintptr_t next_in_region(const hpi_region *region, uintptr_t address)
{
    return region->begin + next_in_stripe(region->slices, next_in_stripe(region->rows, address - region->begin));
}

bool hpi_stripes_meet(const hpi_region *a, const hpi_region *b)
{
    const hpi_region *first = a->begin <= b->begin ? a : b, *second = first == a ? b : a;
    const size_t distance = second->begin - first->begin;
    /* Boxes of one array are settled here, or in a few steps below. Only unlike pitches take a step a row. */
    if (interleaved(first->rows, second->rows, distance) || interleaved(first->slices, second->slices, distance))
        return false;
    for (uintptr_t address = second->begin; address < a->end && address < b->end;) {
        const uintptr_t next = next_in_region(second, next_in_region(first, address));
        if (next == address)
            return true;
        address = next;
    }
    return false;
}
