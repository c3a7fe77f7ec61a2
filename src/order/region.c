#include "region.h"

size_t hpi_layout_bytes(const hpi_layout *layout)
{
    size_t bytes = layout->width;
    for (int d = 0; d < HP_MAX_RANK - 1; d++)
        bytes = bytes && layout->count[d] ? bytes + (layout->count[d] - 1) * layout->pitch[d] : 0;
    return bytes;
}

hpi_region hpi_region_of_layout(const void *address, const hpi_layout *layout)
{
    hpi_region region = hpi_region_of_bytes(address, hpi_layout_bytes(layout));
    /* `length` bytes hold all that lies within the axes so far, which go on repeating every `whole`. */
    size_t length = layout->width, whole = length;
    for (int d = 0; region.end && d < HP_MAX_RANK - 1; d++) {
        if (layout->count[d] == 1)
            continue;
        if (whole < layout->pitch[d])
            region.stripes[region.stripe_count++] = (hpi_stripe){layout->pitch[d], length};
        length += (layout->count[d] - 1) * layout->pitch[d];
        whole = layout->count[d] * layout->pitch[d];
    }
    return region;
}

/* Whether stripes of one period, the second `distance` bytes after the first, miss each other everywhere. */
static bool interleaved(hpi_stripe first, hpi_stripe second, size_t distance)
{
    if (first.period != second.period)
        return false;
    const size_t shift = distance % first.period;
    return shift >= first.length && shift + second.length <= first.period;
}

/* The region's first address at or after `address`. A period starts with a period of each stripe before it. */
static uintptr_t next_in_region(const hpi_region *region, uintptr_t address)
{
    size_t offset = address - region->begin;
    for (const hpi_stripe *stripe = region->stripes; stripe < region->stripes + region->stripe_count; stripe++)
        if (offset % stripe->period >= stripe->length)
            offset += stripe->period - offset % stripe->period;
    return region->begin + offset;
}

bool hpi_stripes_meet(const hpi_region *a, const hpi_region *b)
{
    const hpi_region *first = a->begin <= b->begin ? a : b, *second = first == a ? b : a;
    const size_t distance = second->begin - first->begin;
    /* Boxes of one array are decided here, or in a few steps below. Only unlike pitches take a step a row. */
    for (size_t i = 0; i < first->stripe_count; i++)
        for (size_t j = 0; j < second->stripe_count; j++)
            if (interleaved(first->stripes[i], second->stripes[j], distance))
                return false;
    for (uintptr_t address = second->begin; address < a->end && address < b->end;) {
        const uintptr_t next = next_in_region(second, next_in_region(first, address));
        if (next == address)
            return true;
        address = next;
    }
    return false;
}

/* From an address that the region holds. */
static size_t run_length(const hpi_region *region, uintptr_t address)
{
    size_t length = region->end - address;
    for (const hpi_stripe *stripe = region->stripes; stripe < region->stripes + region->stripe_count; stripe++) {
        const size_t left = stripe->length - (address - region->begin) % stripe->period;
        length = left < length ? left : length;
    }
    return length;
}

size_t hpi_regions_next_run(const hpi_region *a, const hpi_region *b, uintptr_t *address)
{
    const uintptr_t begin = a->begin > b->begin ? a->begin : b->begin;
    for (uintptr_t at = *address > begin ? *address : begin; at < a->end && at < b->end;) {
        const uintptr_t next = next_in_region(b, next_in_region(a, at));
        if (next == at) {
            const size_t in_a = run_length(a, at), in_b = run_length(b, at);
            *address = at;
            return in_a < in_b ? in_a : in_b;
        }
        at = next;
    }
    return 0;
}

void hpi_regions_poison(const hpi_region *a, const hpi_region *b, uintptr_t shift)
{
    size_t bytes;
    for (uintptr_t at = 0; (bytes = hpi_regions_next_run(a, b, &at)); at += bytes)
        memset((void *)(at + shift), 0xff, bytes);
}

hpi_region hpi_regions_hull(const hpi_region *a, const hpi_region *b)
{
    const hpi_region *first = a->begin <= b->begin ? a : b, *second = first == a ? b : a;
    hpi_region hull = {.begin = first->begin, .end = a->end > b->end ? a->end : b->end};
    for (const hpi_stripe *own = first->stripes; own < first->stripes + first->stripe_count; own++) {
        for (const hpi_stripe *other = second->stripes; other < second->stripes + second->stripe_count; other++) {
            const size_t reach = (second->begin - first->begin) % own->period + other->length;
            if (other->period == own->period && reach < own->period)
                hull.stripes[hull.stripe_count++] =
                    (hpi_stripe){own->period, reach > own->length ? reach : own->length};
        }
    }
    return hull;
}
