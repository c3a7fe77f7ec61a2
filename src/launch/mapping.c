/* Choosing how the cells of a loop nest go to a GPU's threads.
 *
 * A thread takes a tile of cells. A light body takes a deep one, whose cells share their loads; a heavy body, or a
 * small range, takes one cell. A thread's number is read as digits, so that a group is a rectangle of one plane, thin
 * ranges waste no threads, and the range is walked in slabs whose planes stay in the last cache. Invariant: a
 * reduction's mapping depends only on the device, the kernel, the range and the arrays' shapes, never on an address, so
 * its bits repeat. */
#include "launch.h"
#include "memory/buffer.h"

#include <hipar/tuning/gpu.h>
#include <stdlib.h>

/* Indices and row numbers below the first, and offsets below the second, leave room for a tile and a stencil's reach.
 */
enum { NARROW_LIMIT = 1 << 30, SMALL_LIMIT = INT32_MAX - (1 << 24) };

/* What the arguments say. */
typedef struct survey {
    bool narrow;        /* indices, row numbers and pitches fit 32 bits */
    bool small;         /* so do whole offsets */
    bool aligned;       /* for vectors, at index zero */
    int64_t phase;      /* an x at which the rows of the first written array are best aligned */
    int64_t cell_bytes; /* of the arrays that are read */
} survey;

static int vector_cells(const hpi_loaded *kernel)
{
    return (int)kernel->traits >> HPI_VECTOR_CELLS_SHIFT;
}

static int64_t modulo(int64_t a, int64_t b)
{
    return (a % b + b) % b;
}

/* Notes whether the farthest element from index zero is near enough for each of hpi_element()'s forms. */
static void survey_shape(const hpi_long_shape *shape, int64_t size, survey *found)
{
    double most[HP_MAX_RANK], rows = 0;
    for (int d = 0; d < HP_MAX_RANK; d++) {
        most[d] = (double)hpi_max(llabs(shape->origin[d]), llabs(shape->origin[d] + shape->count[d] - 1));
        rows += most[d] * (d > 1 ? shape->rows[d - 2] : d);
        found->narrow &= d < 2 || most[d] == 0 || shape->rows[d - 2];
    }
    const int64_t unit = size & -size;
    found->narrow &= rows < NARROW_LIMIT && (shape->pitch[0] <= INT32_MAX || rows == 0);
    found->small &= shape->pitch[0] % unit == 0 &&
                    (rows * (double)shape->pitch[0] + most[0] * (double)size) / (double)unit < SMALL_LIMIT;
}

static survey survey_arguments(const hpi_dispatch *dispatch)
{
    const hpi_loaded *kernel = dispatch->kernel;
    const hpi_parameter *const end = kernel->parameters + kernel->signature->parameter_count;
    const bool one_row = kernel->signature->dimensions == 1;
    const int64_t cells = hpi_max(vector_cells(kernel), 1);
    survey found = {.narrow = true, .small = true, .aligned = true};
    for (int d = 0; d < HP_MAX_RANK; d++)
        found.narrow &= dispatch->bounds->first[d] > -NARROW_LIMIT &&
                        dispatch->bounds->first[d] + dispatch->bounds->count[d] <= NARROW_LIMIT;
    if (one_row) /* whose index is wide in every mapping */
        found.narrow = llabs(dispatch->bounds->first[0] / 2) < INT64_MAX / 8 && dispatch->results < INT64_MAX / 4;
    bool has_phase = one_row || kernel->signature->partial_bytes;
    for (const hpi_parameter *p = kernel->parameters; p < end; p++) {
        const bool is_array = hpi_is_array(kernel, p);
        if (p->kind != HPI_POINTER || !p->size || !(is_array || one_row))
            continue;
        const int64_t address = *(const int64_t *)((const char *)dispatch->block + p->offset), size = p->size;
        if (!has_phase && (p->flags & HPI_WRITES)) {
            found.phase = modulo(-address, HPI_GPU_LINE_BYTES) / size;
            has_phase = true;
        }
        found.aligned &= address % (cells * size) == 0;
        found.cell_bytes += p->flags & HPI_READS ? size : 0;
        if (one_row)
            continue;
        const hpi_long_shape shape = hpi_shape_for(dispatch, p);
        survey_shape(&shape, size, &found);
        found.aligned &= shape.pitch[0] % (cells * size) == 0;
    }
    return found;
}

/* Whether every cell touches an array by its own index along an axis, and then the farthest that it goes past that. */
static bool reaches_along(const hpi_loaded *kernel, const hpi_parameter *array, int axis, int *farthest)
{
    bool found = false;
    HPI_EACH_ACCESS(kernel, access)
    {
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
        if (!reaches_along(dispatch->kernel, array, d, &planes[d]))
            return 0;
    const uint64_t address = *(const uint64_t *)((const char *)dispatch->block + array->offset);
    const uint64_t edges =
        (address + (uint64_t)range->first[0] * array->size) | (uint64_t)range->count[0] * array->size;
    if ((array->flags & HPI_WRITES) && (edges | (uint64_t)shape->pitch[0]) % HPI_GPU_SECTOR_BYTES == 0)
        return 0;
    const int deep = dimensions == 2 ? 1 : 2;
    return (int64_t)(address + (uint64_t)planes[deep] * (uint64_t)shape->pitch[deep - 1]);
}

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

/* Whether every cell surely touches each array along x. Where a branch may skip it, the compiler cannot widen it. */
static bool always_touches_rows(const hpi_loaded *kernel)
{
    const hpi_parameter *const end = kernel->parameters + kernel->signature->parameter_count;
    for (const hpi_parameter *p = kernel->parameters; p < end; p++) {
        int farthest;
        if (p->kind == HPI_POINTER && (hpi_is_array(kernel, p) || kernel->signature->dimensions == 1) &&
            !reaches_along(kernel, p, 0, &farthest))
            return false;
    }
    return true;
}

/* A deep tile is for a light body: one that needs few registers, and spills no more in the tile. A column's registers
 * say nothing against the vectors of a body with many loads, since they hold those loads. Among three axes, columns of
 * four-byte cells already fill the bus; vectors win only where they keep many loads for their neighbours. */
static bool suits(const hpi_loaded *kernel, enum hpi_mapping mapping)
{
    const hpi_entry *one = &kernel->entries[kernel->entries[HPI_BY_CELL].function ? HPI_BY_CELL : HPI_BY_STRETCH];
    const hpi_entry *deep = &kernel->entries[mapping], *column = &kernel->entries[HPI_BY_COLUMN];
    const int light = kernel->device->info.kind == HP_DEVICE_AMD ? HPI_AMD_LIGHT_REGISTERS : HPI_NVIDIA_LIGHT_REGISTERS;
    const bool shares_loads = mapping == HPI_BY_VECTOR && kernel->facts.loads >= HPI_MANY_LOADS;
    if (!deep->function || deep->limits.spill_bytes > one->limits.spill_bytes ||
        hpi_max(one->limits.registers, shares_loads ? 0 : column->limits.registers) > light)
        return false;
    return mapping == HPI_BY_COLUMN ||
           (always_touches_rows(kernel) && (kernel->signature->dimensions < 3 || vector_cells(kernel) > 4 ||
                                            deep->limits.registers > 2 * column->limits.registers));
}

enum hpi_mapping hpi_best_mapping(const hpi_loaded *kernel)
{
    return suits(kernel, HPI_BY_VECTOR)            ? HPI_BY_VECTOR
           : suits(kernel, HPI_BY_COLUMN)          ? HPI_BY_COLUMN
           : kernel->entries[HPI_BY_CELL].function ? HPI_BY_CELL
                                                   : HPI_BY_STRETCH;
}

/* A thread's cells along x, y and z. With two axes the second counts as z. */
static void tile_of(const hpi_loaded *kernel, enum hpi_mapping mapping, int64_t cells[3])
{
    const int dimensions = kernel->signature->dimensions;
    cells[0] = mapping == HPI_BY_VECTOR ? vector_cells(kernel) : 1;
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

static bool cuts_vectors_of_four(const hpi_bounds *range, int64_t cells)
{
    return cells == 4 && (range->first[0] % 4 || range->count[0] % 4);
}

/* Whether most tiles are whole, and there are enough of them to fill the device. */
static bool fills(const hpi_dispatch *dispatch, enum hpi_mapping mapping)
{
    int64_t cells[3], extent[3];
    tile_of(dispatch->kernel, mapping, cells);
    extents_of(dispatch, extent);
    if (cuts_vectors_of_four(dispatch->bounds, cells[0]) && extent[0] < HPI_MANY_VECTORS * cells[0])
        return false;
    return extent[0] >= HPI_LEAST_ROW * cells[0] && extent[1] >= cells[1] && extent[2] >= cells[2] &&
           dispatch->results / (cells[0] * cells[1] * cells[2]) >=
               (int64_t)dispatch->kernel->device->info.compute_units * HPI_LEAST_THREADS;
}

static enum hpi_mapping choose(const hpi_dispatch *dispatch, const survey *found)
{
    const hpi_loaded *kernel = dispatch->kernel;
    if (!found->narrow)
        return HPI_BY_STRETCH;
    if (found->small && found->aligned && suits(kernel, HPI_BY_VECTOR) && fills(dispatch, HPI_BY_VECTOR))
        return HPI_BY_VECTOR;
    if (found->small && suits(kernel, HPI_BY_COLUMN) && fills(dispatch, HPI_BY_COLUMN))
        return HPI_BY_COLUMN;
    return kernel->entries[HPI_BY_CELL].function ? HPI_BY_CELL : HPI_BY_STRETCH;
}

hpi_digit hpi_digit_of(int64_t radix)
{
    const hpi_u32 shift = radix > 1 ? 64 - (hpi_u32)__builtin_clzl((uint64_t)radix - 1) : 0;
    return (hpi_digit){(hpi_u32)radix, (hpi_u32)hpi_divide_up(INT64_C(1) << (31 + shift), radix), shift};
}

static bool wastes_little(int64_t count, int64_t padded)
{
    return padded - count <= count / HPI_WASTE_SHARE;
}

/* False if there are too many threads to number. */
static bool lay_out(hpi_dispatch *dispatch, enum hpi_mapping mapping, const survey *found, const int asked[3])
{
    const hpi_bounds *bounds = dispatch->bounds;
    const int dimensions = dispatch->signature->dimensions;
    int64_t cells[3], extent[3];
    tile_of(dispatch->kernel, mapping, cells);
    extents_of(dispatch, extent);

    /* A cut vector holds up its group. Over two axes a group of one wave is then fastest, and gains nothing from
     * fetching what it reads ahead. */
    const bool by_waves = dimensions == 2 && cuts_vectors_of_four(bounds, cells[0]);
    const int64_t usual = by_waves ? dispatch->kernel->device->info.wave_width : HPI_TILE_ITEMS(mapping, dimensions);

    /* A group is a rectangle whose rows start on cache lines. Where that would idle many threads, it is a run of whole
     * rows. */
    const int64_t items = asked[0] ? asked[0] * hpi_max(asked[1], 1) : usual;
    int64_t wide = asked[0] ? asked[0] : dimensions < 3 ? items : HPI_TILE_WIDTH(mapping);
    int64_t lead = modulo(bounds->first[0] - found->phase, HPI_ALIGNED_CELLS * cells[0]);
    const int64_t least_lead = lead % cells[0], across = hpi_divide_up(extent[0] + least_lead, cells[0]);
    if (!wastes_little(across, hpi_divide_up(extent[0] + lead, wide * cells[0]) * wide))
        lead = least_lead;
    while (!asked[0] && wide > HPI_ALIGNED_CELLS &&
           !wastes_little(across, hpi_divide_up(extent[0] + lead, wide * cells[0]) * wide))
        wide /= 2;
    const int64_t down = hpi_divide_up(extent[1], cells[1]);
    int64_t high = dimensions < 3 ? 1 : items / wide;
    if (!asked[0] && !wastes_little(across * down, hpi_divide_up(extent[0] + lead, wide * cells[0]) * wide *
                                                       hpi_divide_up(down, high) * high))
        lead = least_lead, wide = across, high = 1;

    const int64_t groups_down = hpi_divide_up(down, high);
    const double plane_bytes =
        (double)extent[0] * (double)extent[1] * (double)hpi_max(found->cell_bytes, sizeof(float));
    const int64_t slab_bytes =
        dispatch->kernel->device->info.kind == HP_DEVICE_AMD ? HPI_AMD_SLAB_BYTES : HPI_NVIDIA_SLAB_BYTES;
    const int64_t per_slab = hpi_divide_up(groups_down, hpi_max((int64_t)(plane_bytes / (double)slab_bytes), 1));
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
        mark_fetched(dispatch, !by_waves);
    /* A reduction's folds need the group of its signature. */
    dispatch->shape[0] = dispatch->signature->partial_bytes ? HPI_FORM_ITEMS : (int)items;
    dispatch->block->groups[0] = hpi_divide_up(threads, dispatch->shape[0]);
    const hpi_entry *entry = &dispatch->kernel->entries[mapping];
    dispatch->mapping = mapping;
    dispatch->function = entry->function;
    dispatch->static_local_bytes = entry->limits.static_local_bytes;
    return true;
}

static hp_status check_request(const hpi_dispatch *dispatch, const hpi_launch_request *request)
{
    const int *group = request->group;
    if ((unsigned)request->mapping > HP_MAPPING_VECTORS)
        return hpi_fail(HP_ERROR_INVALID, "%s: %d is not an hp_mapping", dispatch->name, (int)request->mapping);
    if (request->mapping && dispatch->signature->form != HPI_FORM_RANGE)
        return hpi_fail(HP_ERROR_INVALID, "%s: only an HP_RANGE kernel with no scan has a mapping", dispatch->name);
    if (request->mapping > HP_MAPPING_STRETCHES &&
        (group[0] < 0 || group[1] < 0 || (group[1] && !group[0]) || (unsigned)group[2] > 1 ||
         group[0] * hpi_max(group[1], 1) > HPI_FORM_ITEMS))
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: a mapping's group has at most %d threads along x and y, not %d x %d x %d", dispatch->name,
                        HPI_FORM_ITEMS, group[0], group[1], group[2]);
    return HP_OK;
}

hp_status hpi_map_range(hpi_dispatch *dispatch, const hpi_launch_request *request)
{
    static const int no_choice[3];
    const hpi_loaded *kernel = dispatch->kernel;
    HPI_TRY(check_request(dispatch, request));
    if (kernel->device->info.kind == HP_DEVICE_HOST || request->mapping == HP_MAPPING_STRETCHES || !dispatch->results)
        return HP_OK;
    if (!request->mapping) {
        if (dispatch->signature->dimensions == 1 && !fills(dispatch, HPI_BY_VECTOR))
            return HP_OK;
        const survey found = survey_arguments(dispatch);
        const enum hpi_mapping mapping = choose(dispatch, &found);
        if (mapping != HPI_BY_STRETCH)
            (void)lay_out(dispatch, mapping, &found, no_choice);
        return HP_OK;
    }
    enum hpi_mapping mapping = (enum hpi_mapping)(request->mapping - HP_MAPPING_STRETCHES);
    if (!(kernel->traits & (mapping == HPI_BY_VECTOR ? HPI_HAS_VECTORS : HPI_HAS_TILES)))
        return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: has no mapping by %s; hp_kernel_get_info() says which it has",
                        kernel->name, hpi_mapping_name(mapping));
    /* One that the build spared runs as the next simpler one. */
    while (!kernel->entries[mapping].function)
        mapping--;
    if (mapping == HPI_BY_STRETCH)
        return HP_OK;
    const survey found = survey_arguments(dispatch);
    if (mapping == HPI_BY_VECTOR && !found.aligned)
        return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: a mapping by vectors needs index zero of every row to be aligned",
                        kernel->name);
    if (!found.narrow || (mapping != HPI_BY_CELL && !found.small) ||
        !lay_out(dispatch, mapping, &found, request->group))
        return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: the indices are too large for a mapping by %s", kernel->name,
                        hpi_mapping_name(mapping));
    return HP_OK;
}
