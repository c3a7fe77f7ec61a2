/* Laying out the tiles of a nest, for simt/drive/nest.h.
 *
 * A thread's number is read as digits, so that a group is a rectangle of one plane, thin ranges waste no threads, and
 * the range is walked in slabs whose planes stay in the last cache. */
#include "mapping.h"
#include "memory/buffer.h"

bool hpi_reaches_along(const hpi_loaded *kernel, const hpi_parameter *array, int axis, int *farthest)
{
    bool found = false;
    HPI_EACH_ACCESS(kernel, access) {
        if (hpi_parameter_of(kernel, (size_t)access->argument) != array || !(access->flags & HPI_ACCESS_ALWAYS) ||
            access->along[axis].index != axis)
            continue;
        *farthest = found ? (int)hpi_max(*farthest, access->along[axis].high) : access->along[axis].high;
        found = true;
    }
    return found;
}

/* A tile may fetch ahead from an array that holds the whole range, and that every cell surely indexes by its own place.
 * What is new to a tile lies as far along the last axis as the body reaches. */
static int64_t address_to_fetch(const hpi_dispatch *dispatch, const hpi_parameter *array, const hpi_long_shape *shape)
{
    const hpi_bounds *range = dispatch->bounds;
    hpi_bounds whole;
    memcpy(whole.first, shape->origin, sizeof whole.first);
    memcpy(whole.count, shape->count, sizeof whole.count);
    int planes[HP_MAX_RANK] = {0};
    const int dimensions = dispatch->signature->dimensions;
    if (!hpi_bounds_hold(&whole, range))
        return 0;
    for (int d = 0; d < dimensions; d++)
        if (!hpi_reaches_along(dispatch->kernel, array, d, &planes[d]))
            return 0;
    const uint64_t address = *(const uint64_t *)((const char *)dispatch->block + array->offset);
    const uint64_t edges =
        (address + (uint64_t)range->first[0] * array->size) | (uint64_t)range->count[0] * array->size;
    if ((array->flags & HPI_WRITES) && (edges | (uint64_t)shape->pitch[0]) % HPI_GPU_SECTOR_BYTES == 0)
        return 0;
    const int deep = dimensions == 2 ? 1 : 2;
    return (int64_t)(address + (uint64_t)planes[deep] * (uint64_t)shape->pitch[deep - 1]);
}

/* Fetching ahead pays where a body reads one array. With more it has enough loads in flight, and the card then reads
 * much of each array twice. */
static void mark_fetched(const hpi_dispatch *dispatch, bool reads)
{
    const hpi_parameter *const first = dispatch->kernel->parameters;
    for (const hpi_parameter *p = first; p < first + dispatch->signature->parameter_count; p++) {
        if (!hpi_is_array(dispatch->kernel, p) || !(reads || (p->flags & HPI_WRITES)))
            continue;
        hpi_long_shape shape = hpi_shape_for(dispatch, p);
        shape.ahead = address_to_fetch(dispatch, p, &shape);
        (void)hpi_shape_store(dispatch, p, &shape);
    }
}

/* A thread's cells along x, y and z. With two axes the second counts as z. */
static void tile_of(const hpi_loaded *kernel, enum hpi_mapping mapping, int64_t cells[3])
{
    const int dimensions = kernel->signature->dimensions;
    cells[0] = mapping == HPI_BY_VECTOR ? hpi_vector_cells(kernel) : 1;
    cells[1] = HPI_TILE_ROWS(mapping, dimensions, cells[0]);
    cells[2] = HPI_TILE_DEPTH(mapping, dimensions, cells[0]);
}

static void extents_of(const hpi_dispatch *dispatch, int64_t extent[3])
{
    const int64_t *count = dispatch->bounds->count;
    const bool two_axes = dispatch->signature->dimensions == 2;
    extent[0] = count[0];
    extent[1] = two_axes ? 1 : count[1];
    extent[2] = count[two_axes ? 1 : 2];
}

/* A vector that the range cuts is walked cell by cell, and holds up its whole group. */
static bool cuts_vectors(const hpi_bounds *range, int64_t cells)
{
    return range->first[0] % cells || range->count[0] % cells;
}

bool hpi_tiles_fill(const hpi_dispatch *dispatch, enum hpi_mapping mapping)
{
    int64_t cells[3], extent[3];
    tile_of(dispatch->kernel, mapping, cells);
    extents_of(dispatch, extent);
    /* Short vectors gain too little over columns to make up for that, unless a row has many. */
    if (cuts_vectors(dispatch->bounds, cells[0]) && cells[0] <= HPI_SHORT_VECTOR &&
        extent[0] < HPI_MANY_VECTORS * cells[0])
        return false;
    return extent[0] >= HPI_LEAST_ROW * cells[0] && extent[1] >= cells[1] && extent[2] >= cells[2] &&
           hpi_fills_device(dispatch, cells[0] * cells[1] * cells[2]);
}

hpi_digit hpi_digit_of(int64_t radix)
{
    const hpi_u32 shift = radix > 1 ? 64 - (hpi_u32)__builtin_clzl((uint64_t)radix - 1) : 0;
    return (hpi_digit){(hpi_u32)radix, (hpi_u32)hpi_divide_up(INT64_C(1) << (31 + shift), radix), shift};
}

bool hpi_lay_out_tiles(hpi_dispatch *dispatch, enum hpi_mapping mapping, const hpi_survey *found, const int asked[3])
{
    const hpi_bounds *bounds = dispatch->bounds;
    const int dimensions = dispatch->signature->dimensions;
    int64_t cells[3], extent[3];
    tile_of(dispatch->kernel, mapping, cells);
    extents_of(dispatch, extent);

    /* Over two axes, cut vectors are fastest in groups of one wave, which gain nothing from fetching ahead. */
    const bool by_waves = dimensions == 2 && cuts_vectors(bounds, cells[0]);
    const int64_t usual = by_waves ? dispatch->kernel->device->info.wave_width : HPI_TILE_ITEMS(mapping, dimensions);

    /* A group is a rectangle whose rows start on cache lines. Where that would idle many threads, it is a run of whole
     * rows. */
    const int64_t items = asked[0] ? asked[0] * hpi_max(asked[1], 1) : usual;
    int64_t wide = asked[0] ? asked[0] : dimensions < 3 || mapping == HPI_BY_CELL ? items : HPI_TILE_WIDTH;
    int64_t lead = hpi_modulo(bounds->first[0] - found->phase, HPI_ALIGNED_CELLS * cells[0]);
    const int64_t least_lead = lead % cells[0], across = hpi_divide_up(extent[0] + least_lead, cells[0]);
    if (!hpi_wastes_little(across, hpi_divide_up(extent[0] + lead, wide * cells[0]) * wide))
        lead = least_lead;
    while (!asked[0] && wide > HPI_ALIGNED_CELLS &&
           !hpi_wastes_little(across, hpi_divide_up(extent[0] + lead, wide * cells[0]) * wide))
        wide /= 2;
    const int64_t down = hpi_divide_up(extent[1], cells[1]);
    int64_t high = dimensions < 3 ? 1 : items / wide;
    if (!asked[0] && !hpi_wastes_little(across * down, hpi_divide_up(extent[0] + lead, wide * cells[0]) * wide *
                                                           hpi_divide_up(down, high) * high))
        lead = least_lead, wide = across, high = 1;

    const int64_t groups_down = hpi_divide_up(down, high);
    const int64_t per_slab = hpi_divide_up(groups_down, hpi_slabs_for(dispatch, found, extent[0], extent[1]));
    const bool is_flat = mapping == HPI_BY_CELL && high == 1 && per_slab == groups_down;
    if (is_flat)
        wide *= hpi_divide_up(extent[0] + lead, wide);
    const int64_t radices[HPI_DIGITS + 1] = {wide,
                                             high,
                                             hpi_divide_up(extent[0] + lead, wide * cells[0]),
                                             per_slab,
                                             hpi_divide_up(extent[2], cells[2]),
                                             hpi_divide_up(groups_down, per_slab),
                                             bounds->count[3],
                                             bounds->count[4],
                                             bounds->count[5]};
    int64_t threads = 1;
    for (int i = 0; i <= HPI_DIGITS; i++)
        if (__builtin_mul_overflow(threads, radices[i], &threads) || threads > INT32_MAX - HPI_MAX_GROUP)
            return false;

    hpi_nest *nest = hpi_nest_of(dispatch);
    for (int i = 0; i < HPI_DIGITS; i++)
        nest->as.tiles.digits[i] = hpi_digit_of(radices[i]);
    nest->as.tiles.digits[HPI_X_GROUP].radix *= !is_flat;
    nest->as.tiles.threads = (hpi_u32)threads;
    nest->as.tiles.lead = (hpi_u32)lead;
    if (cells[2] > 1)
        mark_fetched(dispatch, !by_waves && found->arrays_read == 1);
    /* A reduction's folds need the group of its signature. */
    dispatch->shape[0] = dispatch->signature->partial_bytes ? HPI_FORM_ITEMS : (int)items;
    dispatch->block->groups[0] = hpi_divide_up(threads, dispatch->shape[0]);
    return true;
}
