/* Choosing how the cells of a loop nest go to a GPU's threads.
 *
 * A cell for each thread is what one writes by hand, and it fills the bus once a cell moves a few dozen bytes. Below
 * that, a thread has too little in flight, and spends its time on starting and on indices. A tile of several cells
 * mends that, and shares their loads. But it opens a stream for each of its rows, which costs a body with many arrays
 * up to half its speed. So a tile is chosen only for a cell that moves little, or loads far more than it moves.
 *
 * Invariant: a reduction's mapping depends only on the device, the kernel, the range and the arrays' shapes, never on
 * an address, so its bits repeat. */
#include "mapping.h"

/* What a kernel's pointers have in common. */
typedef struct pointers {
    bool updated;    /* one is both read and written */
    bool whole_rows; /* every cell surely touches each array along x */
    int widest;      /* element, in bytes */
} pointers;

static pointers pointers_of(const hpi_loaded *kernel)
{
    const hpi_parameter *const end = kernel->parameters + kernel->signature->parameter_count;
    pointers all = {.whole_rows = true};
    for (const hpi_parameter *p = kernel->parameters; p < end; p++) {
        int farthest;
        if (p->kind != HPI_POINTER || (p->flags & HPI_ONE_RESULT))
            continue;
        all.updated |= (p->flags & HPI_READS) && (p->flags & HPI_WRITES);
        all.widest = (int)hpi_max(all.widest, p->size);
        if (hpi_is_array(kernel, p) || kernel->signature->dimensions == 1)
            all.whole_rows &= hpi_reaches_along(kernel, p, 0, &farthest);
    }
    return all;
}

/* Whether a thread does better with several cells. A reduction also shares its fold between them. A cell's own loop
 * already keeps its thread busy. */
static bool moves_little(const hpi_loaded *kernel, double traffic)
{
    return !hpi_was_found(kernel, HPI_FOUND_INNER_LOOP) &&
           traffic <= (kernel->signature->partial_bytes ? 2 : 1) * (double)HPI_LITTLE_TRAFFIC;
}

static int light_registers(const hpi_loaded *kernel)
{
    return kernel->device->info.kind == HP_DEVICE_AMD ? HPI_AMD_LIGHT_REGISTERS : HPI_NVIDIA_LIGHT_REGISTERS;
}

static bool has_unspilled(const hpi_loaded *kernel, enum hpi_mapping mapping)
{
    const hpi_entry *one = &kernel->entries[kernel->entries[HPI_BY_CELL].function ? HPI_BY_CELL : HPI_BY_STRETCH];
    return kernel->entries[mapping].function &&
           kernel->entries[mapping].limits.spill_bytes <= one->limits.spill_bytes &&
           one->limits.registers <= light_registers(kernel);
}

/* In an array that is updated, the compiler cannot tell the rows apart, so each cell of a column would wait for the
 * last one's store. A column that shares many loads may spend twice the registers on them. */
static bool suits_columns(const hpi_loaded *kernel, double traffic)
{
    const pointers all = pointers_of(kernel);
    const bool little = moves_little(kernel, traffic);
    const bool shares = !hpi_was_found(kernel, HPI_FOUND_INNER_LOOP) &&
                        (double)kernel->facts.loads * all.widest >= HPI_MUCH_SHARING * traffic;
    return has_unspilled(kernel, HPI_BY_COLUMN) && !all.updated && (little || shares) &&
           kernel->entries[HPI_BY_COLUMN].limits.registers <= (little && shares ? 2 : 1) * light_registers(kernel);
}

/* A compiler widens only the accesses that no branch parts. Among three axes, columns of four-byte cells already fill
 * the bus, and vectors win only where they keep many loads for their neighbours, which shows in their registers. A
 * neighbour that is found by a remainder or a clamp is not kept. */
static bool suits_vectors(const hpi_loaded *kernel, double traffic)
{
    const int dimensions = kernel->signature->dimensions, column = kernel->entries[HPI_BY_COLUMN].limits.registers;
    if (!has_unspilled(kernel, HPI_BY_VECTOR) || !pointers_of(kernel).whole_rows)
        return false;
    if (dimensions < 3 || hpi_vector_cells(kernel) > 4)
        return !hpi_was_found(kernel, dimensions > 1 ? HPI_FOUND_JUMPS : HPI_FOUND_INNER_LOOP);
    return kernel->facts.loads >= HPI_MANY_LOADS && !kernel->facts.product_count && moves_little(kernel, traffic) &&
           column && kernel->entries[HPI_BY_VECTOR].limits.registers > 2 * column;
}

/* With no dispatch, it is for a large range and aligned rows. Along one axis, a stretch is the tile. */
static enum hpi_mapping choose(const hpi_loaded *kernel, const hpi_dispatch *dispatch, const hpi_survey *found)
{
    const double traffic = hpi_cell_traffic(kernel, dispatch);
    if (found->small && found->aligned && suits_vectors(kernel, traffic) &&
        (!dispatch || hpi_tiles_fill(dispatch, HPI_BY_VECTOR)))
        return HPI_BY_VECTOR;
    if (found->small && suits_columns(kernel, traffic) && (!dispatch || hpi_tiles_fill(dispatch, HPI_BY_COLUMN)))
        return HPI_BY_COLUMN;
    /* Rows of cells would each write parts of sectors. A stretch writes whole ones, but finds its indices slowly. */
    if (found->is_one_run && hpi_was_found(kernel, HPI_FOUND_SEEN) && kernel->facts.loads <= HPI_FEW_LOADS &&
        !hpi_was_found(kernel, HPI_FOUND_INNER_LOOP) && hpi_fills_device(dispatch, HPI_LEAST_STRETCH_CELLS))
        return HPI_BY_STRETCH;
    if (kernel->signature->dimensions == 1 && moves_little(kernel, traffic) &&
        (!dispatch || hpi_fills_device(dispatch, HPI_MAP_ROUNDS)))
        return HPI_BY_STRETCH;
    return found->narrow && kernel->entries[HPI_BY_CELL].function ? HPI_BY_CELL : HPI_BY_STRETCH;
}

enum hpi_mapping hpi_best_mapping(const hpi_loaded *kernel)
{
    return choose(kernel, NULL, &(hpi_survey){.narrow = true, .small = true, .aligned = true});
}

static bool lay_out(hpi_dispatch *dispatch, enum hpi_mapping mapping, const hpi_survey *found, const int asked[3])
{
    const hpi_entry *entry = &dispatch->kernel->entries[mapping];
    const bool by_grid = mapping == HPI_BY_CELL && (dispatch->kernel->traits & HPI_HAS_CELL_GRID);
    if (!(by_grid ? hpi_lay_out_cells(dispatch, found, asked) : hpi_lay_out_tiles(dispatch, mapping, found, asked)))
        return false;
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
        return hpi_fail(HP_ERROR_INVALID, "%s: only an HP_RANGE kernel with no scan or ordered axis has a mapping",
                        dispatch->name);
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
        const hpi_survey found = hpi_survey_of(dispatch);
        const enum hpi_mapping mapping = choose(kernel, dispatch, &found);
        if (mapping != HPI_BY_STRETCH)
            (void)lay_out(dispatch, mapping, &found, no_choice);
        return HP_OK;
    }
    enum hpi_mapping mapping = (enum hpi_mapping)(request->mapping - HP_MAPPING_STRETCHES);
    if (!(kernel->traits & (mapping == HPI_BY_VECTOR   ? HPI_HAS_VECTORS
                            : mapping == HPI_BY_COLUMN ? HPI_HAS_TILES
                                                       : HPI_HAS_TILES | HPI_HAS_CELL_GRID)))
        return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: has no mapping by %s; hp_kernel_get_info() says which it has",
                        kernel->name, hpi_mapping_name(mapping));
    /* One that the build spared runs as the next simpler one. */
    while (!kernel->entries[mapping].function)
        mapping--;
    if (mapping == HPI_BY_STRETCH)
        return HP_OK;
    const hpi_survey found = hpi_survey_of(dispatch);
    if (mapping == HPI_BY_VECTOR && !found.aligned)
        return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: a mapping by vectors needs index zero of every row to be aligned",
                        kernel->name);
    if (!(mapping == HPI_BY_CELL ? found.narrow : found.small) || !lay_out(dispatch, mapping, &found, request->group))
        return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: the indices are too large for a mapping by %s", kernel->name,
                        hpi_mapping_name(mapping));
    return HP_OK;
}
