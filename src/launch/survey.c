/* What a nest's range and arrays allow a mapping to assume. */
#include "mapping.h"
#include "memory/buffer.h"

#include <math.h>
#include <stdlib.h>

/* Indices and row numbers below the first, and offsets below the second, leave room for a tile and a stencil's reach.
 */
enum { NARROW_LIMIT = 1 << 30, SMALL_LIMIT = INT32_MAX - (1 << 24) };

/* Notes whether the farthest element from index zero is near enough for each of hpi_element()'s forms. */
static void survey_shape(const hpi_long_shape *shape, int64_t size, hpi_survey *found)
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

static bool sums_fit_ints(const hpi_dispatch *dispatch)
{
    const hpi_loaded *kernel = dispatch->kernel;
    const hpi_bounds *range = dispatch->bounds;
    double sum = 0;
    for (int i = 0; i < kernel->facts.product_count; i++) {
        const hpi_product_bound *bound = &kernel->products[i];
        double product = bound->times;
        for (const int *f = bound->factors; f < bound->factors + HP_MAX_RANK && *f >= 0; f++) {
            int given = 0;
            if (*f >= HP_MAX_RANK)
                memcpy(&given,
                       (const char *)dispatch->block + hpi_parameter_of(kernel, (size_t)*f - HP_MAX_RANK)->offset,
                       sizeof given);
            product *= *f >= HP_MAX_RANK ? fabs((double)given)
                                         : (double)hpi_max(llabs(range->first[*f] / 2),
                                                           llabs((range->first[*f] + range->count[*f]) / 2)) *
                                                   2 +
                                               1;
        }
        sum += product;
    }
    return sum < INT32_MAX;
}

/* Whether the arrays that are written are the range's own cells, in rows that do not start on sectors. */
static bool writes_odd_rows_end_to_end(const hpi_dispatch *dispatch)
{
    const hpi_loaded *kernel = dispatch->kernel;
    bool found = false;
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const hpi_parameter *p = hpi_parameter_of(kernel, i);
        const hp_arg *arg = &dispatch->args[i];
        if (p->kind != HPI_POINTER || !(p->flags & HPI_WRITES))
            continue;
        if (arg->hpi_kind != HPI_ARG_BUFFER || dispatch->bounds->count[0] * p->size % HPI_GPU_SECTOR_BYTES == 0 ||
            hpi_buffer_bytes(arg->hpi_value.buffer) != (size_t)dispatch->results * p->size)
            return false;
        found = true;
    }
    return found;
}

hpi_survey hpi_survey_of(const hpi_dispatch *dispatch)
{
    const hpi_loaded *kernel = dispatch->kernel;
    const hpi_parameter *const end = kernel->parameters + kernel->signature->parameter_count;
    const bool one_row = kernel->signature->dimensions == 1;
    const int64_t cells = hpi_max(hpi_vector_cells(kernel), 1);
    hpi_survey found = {.narrow = true, .small = true, .aligned = true, .rows_in_phase = true};
    for (int d = 0; d < HP_MAX_RANK; d++)
        found.narrow &= dispatch->bounds->first[d] > -NARROW_LIMIT &&
                        dispatch->bounds->first[d] + dispatch->bounds->count[d] <= NARROW_LIMIT;
    bool has_phase = one_row || kernel->signature->partial_bytes;
    for (const hpi_parameter *p = kernel->parameters; p < end; p++) {
        const bool is_array = hpi_is_array(kernel, p);
        if (p->kind != HPI_POINTER || !p->size || !(is_array || one_row))
            continue;
        const int64_t address = *(const int64_t *)((const char *)dispatch->block + p->offset), size = p->size;
        if (!has_phase && (p->flags & HPI_WRITES)) {
            found.phase = hpi_modulo(-address, HPI_GPU_LINE_BYTES) / size;
            found.rows_in_phase = hpi_shape_for(dispatch, p).pitch[0] % HPI_GPU_SECTOR_BYTES == 0;
            found.written_bytes = (int)size;
            has_phase = true;
        }
        found.aligned &= address % (cells * size) == 0;
        found.arrays_read += (p->flags & HPI_READS) != 0;
        found.cell_bytes += p->flags & HPI_READS ? size : 0;
        if (one_row)
            continue;
        const hpi_long_shape shape = hpi_shape_for(dispatch, p);
        survey_shape(&shape, size, &found);
        found.aligned &= shape.pitch[0] % (cells * size) == 0;
    }
    /* With one axis, only cells have a narrow index. */
    found.small = one_row ? llabs(dispatch->bounds->first[0] / 2) < INT64_MAX / 8 && dispatch->results < INT64_MAX / 4
                          : found.small && found.narrow;
    if (!sums_fit_ints(dispatch))
        found.narrow = found.small = false;
    found.is_one_run = !one_row && !kernel->signature->partial_bytes &&
                       dispatch->bounds->count[0] > HPI_FORM_ITEMS / 2 && writes_odd_rows_end_to_end(dispatch);
    return found;
}

/* A constant index names a field, which is a stream of its own. Where the lint could not follow an index, each of the
 * body's loads may be one. */
static double streams_in(const hpi_loaded *kernel, const hpi_parameter *array, bool *is_known)
{
    double most = 1;
    HPI_EACH_ACCESS(kernel, access) {
        if (hpi_parameter_of(kernel, (size_t)access->argument) != array)
            continue;
        double fields = 1;
        for (const hpi_offsets *along = access->along; along < access->along + HP_MAX_RANK; along++) {
            fields *= along->index == HPI_AT_CONSTANT ? (double)along->high - along->low + 1 : 1;
            *is_known &= along->index != HPI_AT_ANYWHERE;
        }
        most = fields > most ? fields : most;
    }
    return most;
}

/* A buffer's size bounds what a launch moves of it. A reduction's mapping does not rest on that, so that its bits do
 * not. */
double hpi_cell_traffic(const hpi_loaded *kernel, const hpi_dispatch *dispatch)
{
    const hpi_parameter *const end = kernel->parameters + kernel->signature->parameter_count;
    double total = 0;
    for (const hpi_parameter *p = kernel->parameters; p < end; p++) {
        if (p->kind != HPI_POINTER || (p->flags & HPI_ONE_RESULT))
            continue;
        bool is_known = true;
        double bytes = streams_in(kernel, p, &is_known) * p->size;
        const hp_arg *arg = dispatch && !kernel->signature->partial_bytes ? hpi_argument_for(dispatch, p) : NULL;
        if (arg && arg->hpi_kind == HPI_ARG_BUFFER) {
            const double share = (double)hpi_buffer_bytes(arg->hpi_value.buffer) / (double)dispatch->results;
            bytes = is_known ? bytes : (double)hpi_max(kernel->facts.loads, 1) * p->size;
            bytes = share < bytes ? share : bytes;
        }
        total += bytes;
    }
    return total;
}

int64_t hpi_slabs_for(const hpi_dispatch *dispatch, const hpi_survey *found, int64_t nx, int64_t ny)
{
    const double plane_bytes = (double)nx * (double)ny * (double)hpi_max(found->cell_bytes, sizeof(float));
    const bool on_amd = dispatch->kernel->device->info.kind == HP_DEVICE_AMD;
    return hpi_max((int64_t)(plane_bytes / (on_amd ? HPI_AMD_SLAB_BYTES : HPI_NVIDIA_SLAB_BYTES)), 1);
}
