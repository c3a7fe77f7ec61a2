/* Laying out a grid whose threads take a cell each, for simt/drive/cells.h. */
#include "mapping.h"

static int64_t padded(int64_t count, int64_t unit)
{
    return hpi_divide_up(count, unit) * unit;
}

/* The largest share of `count` that is at most `most`, and leaves the last group as full as the others. */
static int64_t even_share(int64_t count, int64_t most)
{
    return hpi_divide_up(count, hpi_divide_up(count, most));
}

/* A group's rows are whole waves that start on cache lines. Where that would idle many threads, they are the range's.
 * Rows that cannot all be aligned are twice as wide, so that fewer sectors are shared between groups. So are those of
 * sixteen-bit elements. */
static void shape_rows(const hpi_dispatch *dispatch, const hpi_survey *found, int64_t *wide, int64_t *lead)
{
    const int64_t nx = dispatch->bounds->count[0];
    *wide = dispatch->signature->dimensions == 1                ? HPI_FORM_ITEMS
            : found->rows_in_phase && found->written_bytes != 2 ? HPI_TILE_WIDTH
                                                                : 2 * HPI_TILE_WIDTH;
    *lead = found->rows_in_phase ? hpi_modulo(dispatch->bounds->first[0] - found->phase, HPI_ALIGNED_CELLS) : 0;
    if (!hpi_wastes_little(nx, padded(nx + *lead, HPI_ALIGNED_CELLS)))
        *lead = 0;
    while (*wide > HPI_ALIGNED_CELLS && !hpi_wastes_little(nx, padded(nx + *lead, *wide)))
        *wide /= 2;
    if (nx <= HPI_FORM_ITEMS / 2 && !hpi_wastes_little(nx, padded(nx, *wide)))
        *wide = nx;
}

/* Only a grid's x is long. So where one group spans a row, that counts the groups along the last axis instead. */
static void lend_x(hpi_dispatch *dispatch, hpi_cell_grid *grid)
{
    hpi_i64 *groups = dispatch->block->groups;
    const int last = dispatch->signature->dimensions > 2 ? 2 : 1;
    grid->last_step = 0;
    if (groups[0] > 1 || groups[last] <= HPI_MOST_GROUPS_DOWN)
        return;
    grid->last_step = grid->step[last];
    grid->step[0] = 0;
    groups[0] = groups[last];
    groups[last] = 1;
}

bool hpi_lay_out_cells(hpi_dispatch *dispatch, const hpi_survey *found, const int asked[3])
{
    const int64_t *first = dispatch->bounds->first, *count = dispatch->bounds->count;
    const int64_t items = asked[0] ? asked[0] * hpi_max(asked[1], 1) : HPI_FORM_ITEMS;
    int64_t wide, lead;
    shape_rows(dispatch, found, &wide, &lead);
    wide = !asked[0] ? wide : dispatch->signature->dimensions == 1 ? items : asked[0];
    const int64_t high = even_share(count[1], items / wide), groups_down = hpi_divide_up(count[1], high);
    const int64_t per_slab =
        hpi_divide_up(groups_down, count[2] > 1 ? hpi_slabs_for(dispatch, found, count[0], count[1]) : 1);
    const int64_t radices[] = {count[2], hpi_divide_up(groups_down, per_slab), count[3], count[4], count[5]};
    int64_t planes = 1;
    for (size_t i = 0; i < sizeof radices / sizeof *radices; i++)
        if (__builtin_mul_overflow(planes, radices[i], &planes) || planes > INT32_MAX - HPI_MAX_GROUP_Z)
            return false;
    const int64_t deep = even_share(planes, hpi_min(items / (wide * high), HPI_MAX_GROUP_Z));

    hpi_cell_grid *grid = &hpi_nest_of(dispatch)->as.cells;
    const int64_t shape[] = {wide, high, deep}, counts[] = {count[0], count[1], planes};
    const int64_t groups[] = {hpi_divide_up(count[0] + lead, wide), per_slab, hpi_divide_up(planes, deep)};
    for (int d = 0; d < 3; d++) {
        grid->step[d] = (hpi_u32)(dispatch->shape[d] = (int)shape[d]);
        grid->count[d] = (hpi_u32)counts[d];
        grid->first[d] = (int)first[d];
        dispatch->block->groups[d] = groups[d];
    }
    for (int i = 0; i < HP_MAX_RANK - 2; i++)
        grid->digits[i] = hpi_digit_of(radices[i]);
    grid->lead = (hpi_u32)lead;
    grid->slab_rows = (hpi_u32)(per_slab * high);
    grid->is_small = found->small;
    lend_x(dispatch, grid);
    return true;
}
