/* Showing a mirror's misuse. Its array may have gone. A host access may have forgotten to ask: then on the check device
 * a read gets poison, and a write differs from a copy that is kept. */
#include "mirror.h"

/* All of a mirror is compared if that costs little more than the part, so many small views do not take quadratic time.
 */
enum { SMALL_BYTES = 64 << 10, LARGE_SHARE = 16 };

hp_status hpi_mirror_check_array(hpi_mirror *mirror, const char *cause, const char *name, bool thorough)
{
    const char *ending = hpi_lifetime_ending(&mirror->lifetime, thorough);
    if (!ending)
        return HP_OK;
    mirror->was_refused = true;
    return hpi_fail(
        HP_ERROR_INVALID,
        "%s: the array of %s%s %s; destroy a mirror before its array goes. In Fortran, a dummy argument that "
        "is no POINTER may be a temporary copy",
        cause, name ? "the mirror " : "a mirror", name ? name : "", ending);
}

void hpi_mirror_set_newer(hpi_mirror *mirror, hpi_side side, const hpi_region *changed)
{
    const hp_device *device = mirror->whole.device;
    const bool is_same =
        mirror->newer == side && mirror->changed.begin == changed->begin && mirror->changed.end == changed->end;
    mirror->newer = side;
    mirror->changed = *changed;
    if (device->backend->guard && !is_same)
        device->backend->guard(device->index, mirror->whole.address,
                               side == HPI_NEITHER_SIDE ? &(hpi_region){0} : changed, side == HPI_DEVICE_SIDE);
}

/* What lies between the rows is the program's own. */
void hpi_mirror_poison(hpi_mirror *mirror, const hpi_region *part)
{
    hpi_regions_poison(&mirror->whole.region, part, hpi_mirror_shift(mirror));
    hpi_mirror_remember(mirror, part);
}

void hpi_mirror_remember(hpi_mirror *mirror, const hpi_region *part)
{
    const hpi_region *whole = &mirror->whole.region;
    size_t bytes;
    for (uintptr_t at = 0; mirror->expected && (bytes = hpi_regions_next_run(whole, part, &at)); at += bytes)
        memcpy(mirror->expected + (at - whole->begin), mirror->host->address + (at - whole->begin), bytes);
}

static hp_status report(hpi_mirror *mirror, const char *cause, const char *name, size_t offset)
{
    const hpi_layout layout = hpi_patch_of_buffer(&mirror->whole).layout;
    int64_t index[HP_MAX_RANK];
    int rank = 1;
    memcpy(index, mirror->whole.shape.origin, sizeof index);
    for (int d = HP_MAX_RANK - 1; d > 0; offset %= layout.pitch[--d]) {
        index[d] += (int64_t)(offset / layout.pitch[d - 1]);
        rank = rank == 1 && (layout.count[d - 1] > 1 || index[d]) ? d + 1 : rank;
    }
    index[0] += (int64_t)(offset / mirror->whole.element_bytes);
    hpi_mirror_remember(mirror, &mirror->whole.region);
    return hpi_fail(HP_ERROR_KERNEL,
                    "%s: the host wrote element (%s) of %s%s without asking; call hp_buffer_use_on_host() with "
                    "HP_ACCESS_WRITE before it does",
                    cause, hpi_say_list(index, rank, ", ").text, name ? "the mirror " : "a mirror", name ? name : "");
}

/* The offset of the first byte that differs between two addresses of the device side, or SIZE_MAX. */
static size_t find_write(const hpi_mirror *mirror, const hpi_region *part, uintptr_t begin, uintptr_t end)
{
    const hpi_region *whole = &mirror->whole.region;
    size_t bytes;
    for (uintptr_t at = begin; at < end && (bytes = hpi_regions_next_run(whole, part, &at)) && at < end; at += bytes) {
        size_t offset = at - whole->begin;
        if (memcmp(mirror->expected + offset, mirror->host->address + offset, bytes < end - at ? bytes : end - at) == 0)
            continue;
        while (mirror->expected[offset] == mirror->host->address[offset])
            offset++;
        return offset;
    }
    return SIZE_MAX;
}

hp_status hpi_mirror_check_writes(hpi_mirror *mirror, const hpi_region *part, const char *cause, const char *name)
{
    if (!mirror->expected)
        return HP_OK;
    for (int i = 0; i < mirror->asked_count; i++)
        if (mirror->asked[i].is_written)
            hpi_mirror_remember(mirror, &mirror->asked[i].region);
    const hpi_region *whole = &mirror->whole.region;
    size_t part_bytes = part->end - part->begin;
    for (const hpi_stripe *stripe = part->stripes; stripe < part->stripes + part->stripe_count; stripe++)
        part_bytes /= stripe->period / stripe->length;
    if (whole->end - whole->begin <= SMALL_BYTES + LARGE_SHARE * part_bytes)
        part = whole;
    const hpi_region *allowed = mirror->newer == HPI_HOST_SIDE ? &mirror->changed : &(hpi_region){0};
    size_t offset = find_write(mirror, part, 0, allowed->begin);
    if (offset == SIZE_MAX)
        offset = find_write(mirror, part, allowed->end, UINTPTR_MAX);
    return offset == SIZE_MAX ? HP_OK : report(mirror, cause, name, offset);
}
